import { expect } from "@playwright/test";
import { diamonds } from "./programs";
import { shared, test } from "./site";

test("a real function is drawn only where it is seen, and searched", async ({ site, page }) => {
  await site.paste(shared("shapes/inflate.tac"));
  await expect(site.narration).toContainText("602 blocks");
  expect((await site.graph.locator(".block.far .box").getAttribute("d")).match(/M/g)).toHaveLength(602);
  await page.getByRole("searchbox").fill("B577");
  await expect(site.block("B577")).toBeInViewport();
  expect(await site.graph.locator(".block").count()).toBeLessThan(80);
  await page.locator(".minimap").click({ position: { x: 20, y: 5 } });
  await expect(site.block("B577")).toHaveCount(0);
  await site.press("Dominators");
  await site.stepUntil("Every path starts at B0");
  await expect(site.block("B0")).toBeInViewport();
});

test("a variable is found block by block, and a loop collapses", async ({ site, page }) => {
  await page.getByRole("searchbox").fill("i");
  await page.keyboard.press("Enter");
  await expect(site.graph).toContainText("2 of 2");
  await site.block("B2").locator(".fold").click();
  await expect(site.graph.locator("text.name")).toHaveText(["B1", "B2", "B4"]);
  await expect(site.block("B2")).toContainText("a loop of 5 blocks");
  await site.block("B2").locator(".fold").click();
  await site.press("Layout");
  await site.press("Curved");
  await expect(page.getByRole("button", { name: "Curved" })).toHaveAttribute("aria-pressed", "true");
  await expect(site.graph.locator(".block")).toHaveCount(7);
});

test("past the drawing limit the result is still given, and slow work can be overtaken", async ({ site, page }) => {
  await site.paste(diamonds(20_000));
  await expect(page.getByRole("progressbar")).toBeVisible();
  await site.paste("quick = 1");
  await expect(site.code).toHaveText(["quick = 1"]);
  await expect(page.getByRole("progressbar")).toHaveCount(0);

  await site.paste(diamonds(6_001));
  await expect(site.graph).toContainText("limit of 5000");
  await page.getByRole("tab", { name: "Result" }).click();
  await expect(site.region("Result")).toContainText("phi(l1999: ");
});

test("700 tests that each take a round of Optimize are told, and the page goes on", async ({ site }) => {
  const tests = Array.from({ length: 700 }, (_, n) => `y = x - a\nx = a\nif y == 0 goto L${n}\nx = ?\nL${n}:`);
  await site.paste(`a = ?\nx = a\n${tests.join("\n")}\nprint x`);
  await expect(site.narration).toContainText("1401 blocks");
  await site.addPass("Optimize");
  await expect(site.region("Pipeline")).toContainText("2 instructions", { timeout: 90_000 });
  await site.press("Last step");
  await expect(site.code).toHaveText(["a₁ = ?", "print a₁"]);
  await site.press("Previous step");
  await expect(site.narration).toContainText("too much to show step by step");
});
