// An error is shown wherever the viewer is, at its real cause, and nothing from before it looks current.

import { expect } from "@playwright/test";
import { ADDRESS, test } from "./site";

test("broken text has no result to copy or export, and no language", async ({ site, page }) => {
  await site.paste("@main {\n  x: int = = 1;\n}");
  await expect(site.narration).toContainText("Line 2 of the program");
  await expect(page.locator(".side")).toHaveCSS("opacity", "0.4");
  await expect(page.getByLabel("Language").locator(":checked")).toHaveText("Detect the language");

  await site.tab("Result");
  await expect(site.region("Result")).toContainText("There is no result. Line 2");
  await expect(page.getByRole("button", { name: "Copy" })).toBeDisabled();
  await site.press("Share");
  await expect(page.getByRole("button", { name: "SVG" })).toBeDisabled();
});

test("a pass's refusal is not blamed on the program", async ({ site, page }) => {
  await site.choose("Examples", "A loop from clang");
  await expect(site.graph).toContainText("alloca");
  await site.addPass("Leave SSA");
  await expect(site.narration).toContainText("The pass “Leave SSA” cannot run: LLVM IR has no copies");
  await expect(page.locator(".cm-lintRange-error, .cm-lintPoint-error")).toHaveCount(0);
});

test("a damaged link is reported in a lesson", async ({ site, page }) => {
  await site.enter("Lessons");
  await site.share();
  await page.goto(`${ADDRESS}#v=2&p=cut`);
  await expect(page.getByRole("alert")).toContainText("damaged");
  await expect(site.region("Lessons")).toBeVisible();
});
