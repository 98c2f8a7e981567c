// The optimizations on the page.

import { expect } from "@playwright/test";
import { test } from "./site";

test("the end of SSA offers constants, whose steps mark the graph, and the chips count", async ({ site }) => {
  await site.press("Last step");
  await site.press("Find constants");
  await site.stepUntil("this φ ignores j₄");
  await expect(site.block("B6")).toContainText("not reached");
  await expect(site.block("B7").locator(".pill")).toHaveText(["1", "⊤"]);
  await expect(site.region("What is known")).toContainText("j₅=1");
  await site.option("Not seen yet is", "⊥", "Find constants");
  await expect(site.block("B7").locator(".pill")).toHaveText(["1", "⊥"]);

  await site.press("Last step");
  await expect(site.block("B6")).toHaveCount(0);
  const chips = site.region("Pipeline").getByRole("listitem");
  await expect(chips).toContainText(["11 instructions, 606 run", "15 instructions", "6 instructions"]);

  await site.press("Compare");
  await expect(site.region("Differences")).toContainText("simple keeps “if j₂ < 20”");
});

test("dead code takes the loop too if its chip says so, and the run matches on effects", async ({ site }) => {
  await site.addPass("Optimize");
  await site.addPass("Remove dead code");
  await site.option("Useless loops", "Go too", "Remove dead code");
  await site.press("Last step");
  await expect(site.code).toHaveText(["print 1", "return"]);
  await site.press("Run");
  await site.press("Last step");
  await expect(site.narration).toContainText("had the same effects");
});

test("a pass that lacks SSA form offers to build it", async ({ site }) => {
  await site.removePass("Build SSA");
  await site.addPass("Reuse values");
  await expect(site.narration).toContainText("SSA form");
  await site.press("Build SSA before it");
  await expect(site.region("Pipeline").getByRole("listitem")).toContainText(["Your", "Build SSA", "Reuse values"]);
  await expect(site.narration).not.toContainText("cannot run");
});

test("Ask why follows a name back, and the answer survives a reload", async ({ site, page }) => {
  await site.press("Ask why");
  await site.choose("Name", "j₅");
  await site.press("Why is j₅ constant, or not?");
  await expect(site.narration).toContainText("j₅ is always 1");
  await page.reload();
  await expect(site.narration).toContainText("only j₃ can reach the φ");
});

test("a line flies out of its loop", async ({ site, page }) => {
  await site.choose("Examples", "What can leave a loop");
  await site.stepUntil("is made as its preheader");
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await expect.poll(() => page.evaluate(() => document.getAnimations().length)).toBe(0);
  await site.press("Next step");
  await expect(page.locator(".flyer")).toHaveText("row₁ = n₀ * 8");
});
