import { expect } from "@playwright/test";
import { test } from "./site";

const TRIANGLE = "A: x = 1\nif c goto C\n# the short way\nB: x = 2\nC: print x\n";

async function result(site, page) {
  await page.getByRole("tab", { name: "Result" }).click();
  return site.region("Result").locator("pre");
}

test("an edge is split by hand, undone, and applied to the text", async ({ site, page }) => {
  await site.paste(TRIANGLE);
  await expect(site.narration).toContainText("3 blocks");
  await site.press("Edit graph");
  await site.graph.locator(".critical .word").click({ force: true });
  await expect(site.region("Edits")).toContainText("From A to C: branch arm. It is critical");
  await expect(page.getByRole("button", { name: "Merge its two blocks" })).toBeDisabled();
  await site.press("Split the edge");
  await expect(site.region("Pipeline").getByRole("listitem")).toHaveText([
    /Your program/,
    /Split an edge \(A, 0\)/,
    /Build SSA/,
  ]);
  await site.stepUntil("B falls into C already");
  await expect(await result(site, page)).toContainText("x.3 = phi(A_C: x.1, B: x.2)");

  await page.keyboard.press("ControlOrMeta+z");
  await expect(await result(site, page)).toContainText("x.3 = phi(A: x.1, B: x.2)");
  await site.share();
  await page.goBack();
  await expect(site.region("Pipeline")).toContainText("Split an edge (A, 0)");

  await site.press("Last step");
  await site.removePass("Build SSA");
  await site.more("Apply to program");
  await expect(site.editor).toContainText("# the short way");
  await expect(site.editor).toContainText("if c goto A_C");
  await site.editor.press("ControlOrMeta+z");
  await expect(site.editor).not.toContainText("A_C");
});

test("an edge list gains the blocks and edges that are drawn by keyboard", async ({ site }) => {
  await site.paste("A -> B, C\ndefs x: B\n");
  await expect(site.narration).toContainText("3 blocks");
  await site.press("Edit graph");
  await site.choose("Blocks", "B");
  await site.press("Draw a new block after B");
  await expect(site.block("B4")).toBeVisible();
  await site.choose("Blocks", "C");
  await site.choose("Blocks", "B4");
  await site.press("Draw an edge from C to B4");
  await expect(site.editor.locator(".cm-line")).toHaveText(["A -> B, C", "defs x: B", "B -> B4", "C -> B4", ""]);
  await site.press("Last step");
  await expect(site.phis).toHaveText(["x₂ = φ(B: x₁, C: x₀)"]);
});

test("the swap is stepped out of SSA", async ({ site, page }) => {
  await site.choose("Examples", "Leaving SSA: the swap");
  await site.stepUntil("so the edge is split");
  await site.stepUntil("is live with another value");
  await expect(site.graph.locator(".range.second").first()).toBeAttached();
  await site.stepUntil("they form a cycle");
  await site.press("Last step");
  await expect(site.narration).toContainText("3 copies had to be added");
  await expect(site.phis).toHaveCount(0);
  await expect(await result(site, page)).toContainText(/tmp = x\s+x = y\s+y = tmp/);
});

test("a machine's description is edited, with errors in place", async ({ site, page }) => {
  await site.choose("Examples", "x86: fixed registers and ties");
  await site.stepUntil("the result is tied to the operand");
  await expect(site.graph.locator(".tie").first()).toBeAttached();
  await page.getByRole("tab", { name: "Machine" }).click();
  const description = page.getByRole("textbox", { name: "Machine description" });
  await description.press("ControlOrMeta+End");
  await description.pressSequentially("neg d: d = -e");
  await expect(page.getByRole("list", { name: "Messages" }).last()).toContainText("no register or operand is called e");
  await description.press("Backspace");
  await description.press("d");
  await expect(site.region("Roles and constraints")).toContainText("d = -d reads and writes it");
  await page.reload();
  await site.press("Choose a machine");
  await expect(page.getByRole("combobox", { name: "Machine" }).locator(":checked")).toHaveText("Own machine");
});

test("the picker adds a pass by its title, and leaves out those that need arguments", async ({ site, page }) => {
  await site.press("Edit graph");
  await site.addPass("Split critical edges");
  await expect(page.getByRole("button", { name: "Options of Split critical edges" })).toBeVisible();
  await site.press("Add a pass");
  await expect(page.getByRole("listbox", { name: "Passes" })).toContainText("Split critical edges");
  await expect(page.getByRole("listbox", { name: "Passes" })).not.toContainText("Split an edge");
});
