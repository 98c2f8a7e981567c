import { expect } from "@playwright/test";
import { test } from "./site";

test("two forms stand side by side, and each difference is explained", async ({ site }) => {
  await site.choose("Examples", "Cooper and Torczon: three forms");
  await site.option("Which φs", "(semi-pruned)");
  await site.press("Compare");
  await expect(site.region("Differences")).toContainText(
    "semi-pruned has a φ for c in B1, pruned does not: c is assigned there before any use",
  );
  const other = site.region("Second graph");
  await expect(site.phis).toHaveCount(11);
  await expect(other.locator("text.code").filter({ hasText: "φ(" })).toHaveCount(7);
  const places = (graph) => graph.locator(".block").evaluateAll((all) => all.map((block) => block.style.transform));
  expect(await places(other)).toEqual(await places(site.graph));
  await expect(site.region("Costs").getByRole("row", { name: "Cytron minimal" })).toContainText("13");

  await site.choose("Other form", "Not for locals (semi-pruned)");
  await expect(site.region("Differences")).toContainText("Both sides end with the same instructions");
});

test("both panes move together, have Find, and are exported", async ({ site, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await site.press("Compare");
  const other = site.region("Second graph");
  const view = (pane) => pane.locator(".stage").getAttribute("style");
  const start = await view(site.graph);
  await other.getByRole("button", { name: "Zoom in" }).click();
  await expect.poll(() => view(site.graph)).not.toBe(start);
  await site.graph.getByRole("searchbox").fill("B7");
  await expect(site.block("B7", other)).toBeInViewport();
  await expect.poll(async () => (await view(site.graph)) === (await view(other))).toBe(true);

  await site.block("B7").hover();
  await site.press("Share");
  expect(String(await site.saved("SVG"))).toMatch(/>minimal<[\s\S]*>pruned</);
});

test("one step before the end, Braun's side has its φs", async ({ site }) => {
  await site.press("Compare");
  await site.choose("Other method", "By looking uses up (Braun)");
  await expect(site.region("Second graph")).toContainText("braun");
  await site.press("Previous step");
  await expect(site.region("Second graph").locator(".phi:not(.struck)")).toHaveCount(4);
});

test("on LLVM IR the sides differ, and Braun is not offered", async ({ site }) => {
  await site.choose("Examples", "A loop from clang");
  await expect(site.graph).toContainText("alloca");
  await site.press("Compare");
  await expect(site.region("Second graph").getByRole("heading")).toHaveText("minimal");
  await expect(site.region("Compare with").getByRole("option", { name: "pruned" }).first()).toBeAttached();
  await expect(site.region("Compare with").getByRole("option", { name: "Braun" })).toHaveCount(0);
});

test("conventions reach both sides", async ({ site, page }) => {
  await site.press("Compare");
  await site.press("Options of Build SSA");
  await site.choose("First version", "0");
  await page.keyboard.press("Escape");
  await expect(site.region("Second graph").locator("text.code").first()).toHaveText("i₀ = 1");
});
