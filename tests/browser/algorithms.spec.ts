import { expect } from "@playwright/test";
import { test } from "./site";

test("each way to find dominators and frontiers is stepped to the same phis", async ({ site, page }) => {
  for (const [menu, choice, words] of [
    ["Dominators", "Iterating sets", "It keeps what all their sets have"],
    ["Dominators", "Lengauer and Tarjan", "B7 leaves the bucket of B3"],
    ["Dominators", "Semi-NCA", "B5 is after B3, the semidominator of B7"],
    ["Frontiers", "Bottom-up", "The child B7 passes up B2"],
  ]) {
    await site.press("Options of Build SSA");
    await site.choose(menu, choice);
    await page.keyboard.press("Escape");
    await site.press(menu);
    await site.stepUntil(words);
    await site.stepUntil("Now each assignment gets");
    await expect(site.phis).toHaveCount(4);
  }
});

test("the DJ graph, Braun and maximal form are stepped to their ends", async ({ site }) => {
  await site.option("Method", "DJ graph");
  await site.press("Place φ");
  await expect(site.graph.locator(".word")).toHaveText(["J", "J", "J"]);
  await site.stepUntil("B7 goes in the bank");
  await expect(site.region("Bank").getByRole("listitem")).toHaveText(["B6", "B7", "B1"]);
  await site.stepUntil("with 4 new φ-functions");
  await site.option("Which φs", "(maximal)");
  await expect(site.phis).toHaveCount(6);

  await site.option("Method", "Braun");
  await site.choose("Examples", "A loop with two entries");
  await site.press("Look up");
  await site.stepUntil("an incomplete φ");
  await site.stepUntil("only one value enters them");
  await site.stepUntil("in SSA form");
  await expect(site.phis).toHaveText([/^n/, /^n/]);
});

test("loops and control dependence are stepped to their ends", async ({ site }) => {
  await site.addPass("Control dependence");
  await site.press("Dependence");
  await site.stepUntil("So B5 depends on B3");
  await site.stepUntil("The analysis is complete");
  await site.choose("Examples", "A loop with two entries");
  await site.addPass("Find loops");
  await site.press("Loops");
  await site.stepUntil("the path start → right gets into that cycle without passing left");
  await expect(site.graph.locator(".word")).toHaveText(["forward", "retreating"]);
});

test("a picked value is spilled and repaired, and undo takes that back", async ({ site, page }) => {
  await site.press("Last step");
  await site.press("Edit graph");
  await site.choose("Value", "i₁");
  await site.block("B6").locator("text.name").click();
  await expect(site.region("Edits")).toContainText("B7");
  await site.press("Spill i₁, reload in B6");
  await expect(site.region("Pipeline")).toContainText("Spill a value (i.1, B6)");
  await site.stepUntil("a tentative φ");
  await site.stepUntil("in SSA form");
  await expect(site.phis).toHaveCount(6);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(site.phis).toHaveCount(4);
});

test("copy folding, a sparse graph and chains are stepped to their ends", async ({ site }) => {
  await site.choose("Examples", "Folding copies");
  await site.press("Rename");
  await site.stepUntil("The program is in SSA form");
  await expect(site.code.filter({ hasText: /^(result|a₂, b)/ })).toHaveCount(0);
  await expect(site.code.last()).toHaveText("print a₂");

  await site.choose("Examples", "A sparse evaluation graph");
  await site.stepUntil("The analysis is complete");
  await expect(site.graph.locator(".arc")).toHaveCount(7);

  await site.choose("Examples", "Chains through an array");
  await site.stepUntil("The analysis is complete");
  await expect(site.graph.locator(".arc")).toHaveCount(7);
});
