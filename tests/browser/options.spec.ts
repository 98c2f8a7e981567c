// A pass owns its options, and nothing that decides the picture is hidden.

import { readFileSync } from "node:fs";
import { expect, type Locator } from "@playwright/test";
import { type Site, test } from "./site";

const COOPER: string = readFileSync("examples/textbook/cooper-torczon.tac", "utf8");

function chips(site: Site): Locator {
  return site.region("Pipeline").getByRole("listitem");
}

async function result(site: Site): Promise<string> {
  await site.tab("Result");
  const text = await site.region("Result").locator("pre").innerText();
  await site.tab("Program");
  return text;
}

test("an example's option shows on its chip and stays behind, and a convention does not", async ({ site }) => {
  await site.option("First version", "0");
  await site.choose("Examples", "Maximal form");
  await expect(chips(site).last()).toContainText("Build SSA maximal, from 0");
  await site.paste(COOPER);
  await expect(chips(site).last()).toContainText("Build SSA from 0");
  await expect(site.narration).toContainText("9 blocks");
  await site.press("Last step");
  await expect(site.phis).toHaveCount(13);
});

test("LLVM IR opens after Braun on both sides of Compare", async ({ site }) => {
  await site.option("Method", "Braun");
  await site.press("Compare");
  await site.choose("Other method", "By looking uses up (Braun)");
  await site.choose("Examples", "A loop from clang");
  await expect(site.graph).toContainText("alloca");
  await expect(site.region("Second graph").getByRole("heading")).toHaveText("minimal");
});

test("Apply writes Result with its added exit, and either undo brings back the passes", async ({ site, page }) => {
  await site.option("Added exit", "With an edge", "the program");
  await site.addPass("Find constants");
  await expect(chips(site)).toContainText(["added exit and edge", "Build SSA", "Find constants"]);
  const shown = await result(site);
  for (const undo of [() => site.press("Undo"), () => site.editor.press("ControlOrMeta+z")]) {
    await site.more("Apply to program");
    await expect(chips(site)).toHaveCount(1);
    expect((await site.editor.locator(".cm-line").allTextContents()).join("\n")).toBe(shown);
    await undo();
    await expect(site.editor).toContainText("k = k + 2");
    await expect(chips(site)).toHaveCount(3);
  }
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await expect(chips(site)).toHaveCount(1);
});

test("our own Result is recognized, and a φ in it can be asked about", async ({ site }) => {
  const shown = await result(site);
  await site.paste(shown);
  await expect(site.narration).toContainText("in SSA form already");
  expect(await result(site)).toBe(shown);
  await site.phis.first().click();
  await expect(site.narration).toContainText("B7");
});

test("Compare is of the current pass, and goes back to its step", async ({ site, page }) => {
  await site.addPass("Reuse values");
  await expect(site.timeline).toHaveAttribute("aria-valuetext", /Values/);
  await site.press("Compare");
  await expect(page.getByRole("alert")).toContainText("“Reuse values” works in one way only");

  await site.addPass("Find constants");
  await expect(site.timeline).toHaveAttribute("aria-valuetext", /Constants/);
  await site.press("Next step");
  const step = await site.timeline.inputValue();
  await site.press("Compare");
  await expect(site.region("Second graph").getByRole("heading")).toHaveText("simple");
  await page.reload();
  await site.press("Compare");
  await expect(site.timeline).toHaveValue(step);
});

test("a click on a difference brings its block into view on both sides", async ({ site, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.setViewportSize({ width: 390, height: 720 });
  await site.choose("Examples", "Cytron et al.");
  await site.press("Compare");
  const difference = site.region("Differences").getByRole("button").last();
  const block = await difference.locator(".block-name").first().innerText();
  await site.press("First step");
  await difference.click();
  await expect(difference).toHaveAttribute("aria-current", "true");
  await expect(site.narration).toHaveText(await difference.innerText());
  await expect(site.block(block)).toBeInViewport();
  await expect(site.block(block, site.region("Second graph"))).toBeInViewport();
});
