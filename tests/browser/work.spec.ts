// Whatever the viewer does next, what they have written can be had back.

import { expect } from "@playwright/test";
import { ADDRESS, Site, test } from "./site";

async function reopen(site, words) {
  await site.press("Recent");
  await site.page.getByRole("dialog", { name: "Recent" }).getByRole("button", { name: words }).click();
}

test("a second tab takes nothing from the first", async ({ site, page, context }) => {
  const second = new Site(await context.newPage());
  await second.page.goto(ADDRESS);
  await site.paste("mine = 1");
  await second.press("Switch between light and dark");
  await second.paste("other = 2");
  await second.enter("Lessons");

  await page.reload();
  await expect(site.code).toHaveText(["mine = 1"]);
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await reopen(site, "other = 2");
  await expect(site.code).toHaveText(["other = 2"]);
  await reopen(site, "mine = 1");
  await expect(site.editor).toHaveText("mine = 1");
});

test("an answer outlives a change of mode and a reload", async ({ site, page }) => {
  const answer = page.getByRole("textbox", { name: "Answer" });
  await site.enter("Check my SSA");
  await site.paste("B1: i1 = 1", answer);
  await site.enter("Lessons");
  await page.reload();
  await site.enter("Check my SSA");
  await expect(answer).toHaveText("B1: i1 = 1");
});

test("an edited machine outlives an example", async ({ site, page }) => {
  const description = page.getByRole("textbox", { name: "Machine description" });
  await site.choose("Examples", "x86: fixed registers and ties");
  await site.tab("Machine");
  await description.pressSequentially("# mine\n");
  await site.choose("Examples", "The swap");
  await site.machine("Own machine");
  await site.tab("Machine");
  await expect(description).toContainText("# mine");
});

test("Back after typing keeps what was typed", async ({ site, page }) => {
  await site.share();
  await site.choose("Examples", "The swap");
  await site.paste("typed = 1");
  await site.share();
  await page.goBack();
  await expect(site.editor).toContainText("k = k + 2");
  await reopen(site, "typed = 1");
  await expect(site.code).toHaveText(["typed = 1"]);
});

test("a reload keeps a tick, a lit path, a fold and the followed variable", async ({ site, page }) => {
  await site.choose("Follow a variable", "Follow k");
  await site.block("B2").locator(".fold").click();
  await page.reload();
  await expect(site.block("B2")).toContainText("a loop of 5 blocks");
  await expect(page.getByLabel("Follow a variable").locator(":checked")).toHaveText("Follow k");

  await site.enter("Lessons");
  await site.lesson("Why stacks are popped");
  await site.region("Question 1").getByRole("button").click();
  await site.block("top").locator("text.name").click();
  await site.press("Check");
  await page.getByRole("link", { name: "left does not dominate that" }).click();
  await expect(site.narration).toContainText("avoids it");
  await page.reload();
  await expect(site.region("Question 1")).toContainText("✓");
  await expect(site.graph.locator(".edge.lit")).toHaveCount(1);
});

test("a tab that starts with another's text cannot delete it", async ({ site, page, context }) => {
  await site.paste("a = 1\nb = 2\nc = 3\nprint");
  await site.editor.pressSequentially(" a");
  const second = new Site(await context.newPage());
  await second.page.goto(ADDRESS);
  await second.editor.press("ControlOrMeta+End");
  for (let count = 0; count < 8; count++) await second.editor.press("Backspace");
  await expect(second.code).toHaveCount(3);
  await page.close();
  await reopen(second, "Program, 4 lines");
  await expect(second.code).toHaveCount(4);
});

test("a keystroke in a shipped machine leaves the viewer's own in the menu", async ({ site, page }) => {
  const description = page.getByRole("textbox", { name: "Machine description" });
  for (const [machine, words] of [
    ["x86", "# first"],
    ["riscv", "# second"],
  ]) {
    await site.machine(machine);
    await site.tab("Machine");
    await description.pressSequentially(`${words}\n`);
  }
  await site.machine("Own: # first");
  await site.tab("Machine");
  await expect(description).toContainText("# first");
});

test("Back goes to a paste, however soon an example and Back follow it", async ({ site, page }) => {
  await site.share();
  // No address is written from here on, as if each compression were still under way.
  await page.evaluate(() => {
    Response.prototype.arrayBuffer = () => new Promise(() => {});
  });
  await site.paste("typed = 1");
  await site.choose("Examples", "The swap");
  await expect(site.editor).not.toContainText("typed");
  await page.goBack();
  await expect(site.editor).toHaveText("typed = 1");
  await page.goForward();
  await expect(site.editor).toContainText("phi(");
});
