import { expect } from "@playwright/test";
import { test } from "./site";

test("two forms stand side by side, and each difference is explained", async ({ site }) => {
  await site.choose("Examples", "Cooper and Torczon: three forms");
  await site.choose("Form", "Semi-pruned");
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

  await site.choose("Other form", "Semi-pruned");
  await expect(site.region("Differences")).toContainText("Both sides have the same φs");
});
