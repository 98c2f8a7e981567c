// What a step names is lit and in view, on a projector, a laptop and a phone.

import { expect } from "@playwright/test";
import { ADDRESS, test } from "./site";

const SCREENS = [
  { title: "in Present at 1280×720", viewport: { width: 1280, height: 720 }, presents: true },
  { title: "at 1280×800", viewport: { width: 1280, height: 800 } },
  { title: "at 390×720", viewport: { width: 390, height: 720 } },
  { title: "at 720×390", viewport: { width: 720, height: 390 } },
];
const EXAMPLES = [
  "Appel: a loop with a branch",
  "Cooper and Torczon: three forms",
  "Cytron et al.",
  "Lengauer and Tarjan",
  "Constants behind a branch",
  "Reaching definitions, in rounds",
  "A spill around a loop",
];

/** Goes through the steps in the page, and gives how many blocks and rows were named, and all that was amiss. */
function stepThrough(page) {
  return page.evaluate(async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const timeline = document.querySelector("[aria-label=Timeline]");
    const isInside = (inner, outer, top = 0) => {
      const [a, b] = [inner.getBoundingClientRect(), outer.getBoundingClientRect()];
      return a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top + top - 1 && a.bottom <= b.bottom + 1;
    };
    const found = { blocks: 0, rows: 0, faults: [] };
    for (let place = ""; place !== timeline.value; ) {
      place = timeline.value;
      const narration = document.querySelector(".narration");
      const complain = (what) => found.faults.push(`step ${place}, ${what}: ${narration.textContent}`);
      if (!isInside(narration, narration.parentElement)) complain("the sentence is cut off");
      for (const button of document.querySelectorAll(".telling button")) {
        if (button.checkVisibility() && !isInside(button, button.parentElement)) complain("an offer is cut off");
      }
      if (document.documentElement.scrollWidth > innerWidth) complain("the page is too wide");

      for (const { textContent: name, dataset } of narration.querySelectorAll(".block-name")) {
        // The step that removes a block names it too.
        if (narration.textContent.includes("gone")) continue;
        const drawn = [...document.querySelectorAll(`.flow .block[data-mention=${dataset.mention}]`)];
        const isShown = (block) =>
          block.matches(".current, .involved") && isInside(block.querySelector(".box"), block.closest("svg"));
        found.blocks++;
        if (!drawn.some(isShown)) complain(`${name} is not lit and in view`);

        for (const row of document.querySelectorAll(
          ".holdings tr:has(> td:first-child > .block-name, > td:first-child > b > .block-name)",
        )) {
          const pane = row.closest(".scroll");
          const isOfBlocks =
            pane.querySelector("th").textContent === "Block" && !pane.textContent.includes("Instruction");
          if (row.firstElementChild.textContent !== name || !isOfBlocks || !row.checkVisibility()) continue;
          found.rows++;
          const heading = pane.querySelector("thead").clientHeight;
          if (!row.matches(".named") || !isInside(row, pane, heading))
            complain(`the row of ${name} is not lit and in view`);
        }
      }
      document.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
      for (let waited = 0; waited < 4; waited++) await frame();
    }
    return found;
  });
}

for (const { title, viewport, presents } of SCREENS) {
  test(`each named block and row is inside its pane ${title}`, async ({ visit }) => {
    const site = await visit(ADDRESS);
    await site.page.emulateMedia({ reducedMotion: "reduce" });
    await site.page.setViewportSize(viewport);
    const total = { blocks: 0, rows: 0 };
    for (const example of EXAMPLES) {
      await site.choose("Examples", example);
      await expect(site.timeline).toHaveValue("0");
      await expect(site.page.locator(".busy")).toHaveCount(0);
      if (presents) await site.press("Present");
      const { blocks, rows, faults } = await stepThrough(site.page);
      expect.soft(faults, example).toEqual([]);
      total.blocks += blocks;
      total.rows += rows;
      if (presents) await site.page.keyboard.press("Escape");
    }
    expect(total.blocks).toBeGreaterThan(300);
    expect(total.rows).toBeGreaterThan(80);
  });
}

test("the third press of Next lights the two blocks that it speaks of", async ({ visit }) => {
  const site = await visit(ADDRESS);
  for (let presses = 0; presses < 3; presses++) await site.press("Next step");
  await expect(site.narration).toContainText("B7 is in the frontier of B6");
  await expect(site.graph.locator(".block:is(.current, .involved) text.name")).toHaveText(["B6", "B7"]);
  await expect(site.region("Dominance frontiers").locator("tr.current td").first()).toHaveText("B6");
});

test("blocks that are far apart are shown in two pieces, which a drag makes one", async ({ site, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const chain = Array.from({ length: 40 }, (_, index) => `N${index} -> N${index + 1}`).join("\n");
  await site.paste(`${chain}\nN40 -> N1, N41\ndefs x: N30`);
  await expect(site.narration).toContainText("42 blocks");
  await site.choose("Detail", "Key steps");
  await site.stepUntil("N1 needs a φ for x");
  await expect(site.graph.locator(".picture")).toHaveCount(2);
  for (const name of ["N1", "N30"]) await expect(site.block(name)).toBeInViewport({ ratio: 0.99 });
  await expect(site.region("Frontiers and φs").locator("tr.named td:first-child")).toHaveText(["N1", "N30"]);

  const before = await site.block("N1").boundingBox();
  await page.mouse.move(before.x - 30, before.y);
  await page.mouse.down();
  await page.mouse.move(before.x - 30, before.y + 10);
  await page.mouse.up();
  await expect(site.graph.locator(".picture")).toHaveCount(1);
  expect(Math.abs((await site.block("N1").boundingBox()).y - before.y - 10)).toBeLessThan(2);
});

test("on a projector the table has all its rows beside the tree, and there is no pane for stacks yet", async ({
  visit,
}) => {
  const site = await visit(ADDRESS);
  await site.page.setViewportSize({ width: 1280, height: 720 });
  await expect(site.narration).toContainText("7 blocks");
  await expect(site.region("Rename stacks")).toHaveCount(0);
  await site.press("Present");
  await site.stepUntil("B7 is in the frontier of B6");
  const rows = site.region("Dominance frontiers").locator("tbody tr");
  await expect(rows).toHaveCount(7);
  for (const row of await rows.all()) await expect(row).toBeInViewport({ ratio: 0.95 });
});

test("a phone on its side has most of its height for the graph", async ({ site, page }) => {
  await page.setViewportSize({ width: 720, height: 390 });
  await page.evaluate(() => scrollTo(0, 0));
  await expect(site.graph).toBeInViewport({ ratio: 0.98 });
  const [graph, footer] = [await site.graph.boundingBox(), await page.locator("footer").boundingBox()];
  expect(graph.height).toBeGreaterThan(280);
  expect(graph.x + graph.width).toBeLessThanOrEqual(footer.x);
});

test("a dataflow set is whole, with its new members marked, and a very large one opens", async ({ site }) => {
  await site.choose("Examples", "Reaching definitions, in rounds");
  const names = Array.from({ length: 150 }, (_, index) => `v${index} = 0`).join("\n");
  await site.editor.click();
  await site.page.keyboard.press("ControlOrMeta+Home");
  await site.page.keyboard.insertText(`${names}\n`);
  await site.page.keyboard.press("Escape");
  await expect(site.region("Pipeline")).toContainText("159 instructions");
  await site.stepUntil("Round 2");
  const table = site.region("In and out");
  await expect(table.locator("ins").first()).toBeVisible();
  await expect(table).not.toContainText("v120@");
  await table
    .getByRole("button", { name: /^and \d+ more/ })
    .first()
    .click();
  await expect(table).toContainText("v120@");
  await expect(table.getByRole("button", { name: /more$/ })).toHaveCount(0);
});

test("opening the steps before a key step keeps the focus, and leads back", async ({ visit }) => {
  const site = await visit(ADDRESS);
  await site.press("Next step");
  const key = await site.timeline.inputValue();
  await site.page.getByRole("button", { name: /^Show the \d+ steps/ }).press("Enter");
  await expect(site.page.getByRole("button", { name: "Skip to the key step" })).toBeFocused();
  await site.page.keyboard.press("Enter");
  await expect(site.timeline).toHaveValue(key);
  await site.page.keyboard.press("Home");
  await expect(site.page.getByRole("button", { name: "Next step" })).toBeFocused();
});
