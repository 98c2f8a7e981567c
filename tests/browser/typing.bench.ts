// The longest that the page is held after a keystroke, as the browser reports its long tasks.

import { expect } from "@playwright/test";
import { diamonds } from "./programs";
import { shared, test } from "./site";

test("the longest task after a keystroke", async ({ site, page }) => {
  const programs = [
    ["inflate", shared("shapes/inflate.tac")],
    ...[1_000, 4_900, 100_000].map((blocks) => [`${blocks} blocks`, diamonds(blocks)]),
  ];
  const settle = async () => {
    await page.waitForTimeout(1000);
    await expect(page.getByRole("progressbar")).toHaveCount(0);
  };
  await page.evaluate(() => {
    window.tasks = [];
    new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
  });
  for (const [name, text] of programs) {
    await site.paste(text);
    await settle();
    await site.editor.focus();
    await page.evaluate(() => tasks.splice(0));
    await page.keyboard.press("Enter");
    await settle();
    const longest = await page.evaluate(() => Math.max(0, ...tasks.map((task) => task.duration)));
    console.log(`| ${name} | ${longest ? `${longest} ms` : "under 50 ms"} |`);
  }
});
