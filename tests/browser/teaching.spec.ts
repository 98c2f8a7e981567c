import { deflateSync } from "node:zlib";
import { expect } from "@playwright/test";
import { ADDRESS, Site, test } from "./site";

/** A link of version 1, which every release must open. */
const VERSION_1 =
  "#v=1&p=eJxFzLEJgDAQRuFVjr-20TLgJMZKo6bwLlxOEcR93MPFTCHYvg_eiT1ojsJwdQULh8HBlueOmqml2nOcaKBZTCjw6Pm3xnMpznPSyEYfoIIkK8MM13WYRNeSkm4cRvT99QIWbSkB&step=12";

test("a link holds the program, the options and the step, and leaves the draft alone", async ({ site, page }) => {
  await site.paste("mine = 1\nprint mine");
  await expect(site.narration).toContainText("1 block");
  await page.goto("about:blank");
  await page.goto(ADDRESS + VERSION_1);
  await expect(site.editor).toContainText("thèirs = 2");
  await page.getByRole("button", { name: /^Options of (Build|Promote)/ }).click();
  await expect(page.getByRole("combobox", { name: "Which φs" })).toHaveValue("pruned");
  await page.keyboard.press("Escape");
  await expect(site.timeline).toHaveValue("12");
  await site.press("Next step");
  await site.editor.press("ControlOrMeta+End");
  await site.editor.pressSequentially(" + 1");
  await page.goto(await site.share());
  await page.reload();
  await expect(site.editor).toContainText("print thèirs + 1");
  await site.press("Back to it");
  await expect(site.editor).toContainText("mine = 1");
});

test("back and forward go through examples and options", async ({ site, page }) => {
  await site.press("Rename");
  await expect(site.timeline).not.toHaveValue("0");
  const step = await site.timeline.inputValue();
  await site.choose("Examples", "The swap");
  await expect(site.narration).toContainText("3 blocks");
  await site.share();
  await page.goBack();
  await expect(site.editor).toContainText("k = k + 2");
  await expect(site.timeline).toHaveValue(step);
  await page.goForward();
  await expect(site.editor).toContainText("Already in SSA");
});

test("a damaged, oversized or newer link gets a message", async ({ site, page }) => {
  const bomb = deflateSync(" ".repeat(50_000_000)).toString("base64url");
  for (const [link, words] of [
    [VERSION_1.slice(0, 60), "damaged"],
    [`#v=1&p=${bomb}`, "over the size limit"],
    [`#v=1&p=${deflateSync("[1]").toString("base64url")}`, "damaged"],
    ["#v=4&p=x", "newer"],
  ]) {
    await page.goto(ADDRESS + link);
    await expect(page.getByRole("alert")).toContainText(words);
    await expect(site.editor).toContainText("k = k + 2");
  }
});

test("an iframe shows the chosen panels", async ({ site, page }) => {
  await site.press("Last step");
  await site.press("Share");
  await page.getByRole("checkbox", { name: "tree" }).uncheck();
  await expect(page.getByLabel("Code to embed")).toHaveValue(/embed=graph,stacks#v=3/);
  const code = await page.getByLabel("Code to embed").inputValue();
  await page.route("**/notes.html", (route) => route.fulfill({ contentType: "text/html", body: code }));
  await page.goto(`${ADDRESS}notes.html`);
  const inner = new Site(page.frameLocator("iframe"));
  await expect(inner.phis).toHaveCount(4);
  await expect(inner.region("Rename stacks")).toBeVisible();
  for (const hidden of [inner.editor, inner.region("Dominator tree"), inner.region("Algorithm")])
    await expect(hidden).toBeHidden();
  await inner.press("First step");
  await expect(inner.phis).toHaveCount(0);
});

test("a presentation is driven by a clicker", async ({ site, page }) => {
  await site.press("Present");
  await expect(site.editor).toBeHidden();
  expect(Number.parseFloat(await site.narration.evaluate((text) => getComputedStyle(text).fontSize))).toBeGreaterThan(
    28,
  );
  for (const key of ["PageDown", "PageDown", "PageDown", "PageUp", "Escape"]) await page.keyboard.press(key);
  await expect(site.timeline).toHaveValue("2");
});

test("a step is exported in each format", async ({ site, page }) => {
  await site.press("Last step");
  await site.press("Share");
  await page.getByLabel("Steps from").fill("3");
  await page.getByLabel("to", { exact: true }).fill("5");
  expect(String(await site.saved("SVG"))).toMatch(/^<svg xmlns[\s\S]*φ\(/);
  const png = await site.saved("PNG");
  expect([String(png.subarray(1, 4)), png.readUInt32BE(20) > 800, png.length > 20_000]).toEqual(["PNG", true, true]);
  expect(String(await site.saved("DOT"))).toContain('"B7" -> "B2"');
  expect(String(await site.saved("TikZ"))).toContain("\\begin{tikzpicture}");
  expect(String(await site.saved("Beamer")).match(/\\begin\{frame\}/g)).toHaveLength(3);
  const key = String(await site.saved("Answer key"));
  await page.setContent(String(await site.saved("Worksheet")));
  await expect(page.getByRole("row").filter({ hasText: /^B7/ })).toHaveText([/^B7\s*$/]);
  await page.setContent(key);
  await expect(page.getByRole("row").filter({ hasText: /^B7/ })).toHaveText([/^B7B3B2/]);
});

test("the graph is walked by its edges with the keyboard", async ({ site, page }) => {
  await site.graph.getByRole("button", { name: "Walk" }).press("Enter");
  const walker = page.getByRole("navigation", { name: "Walk the graph" });
  await expect(walker.getByRole("heading", { name: "B1, block 1 of 7" })).toBeFocused();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(walker.getByRole("heading", { name: /^B2/ })).toBeFocused();
  await expect(walker.getByRole("group", { name: "Predecessors" }).getByRole("button")).toHaveText(["B1", "B7"]);
  await expect(walker.getByRole("group", { name: "Successors" }).getByRole("button")).toHaveText(["B3 (T)", "B4 (F)"]);
});
