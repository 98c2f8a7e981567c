// The time of a step and of a jump at 1,000 blocks beside the same at 10, from the event to the finished layout.

import { expect } from "@playwright/test";
import { diamonds } from "./programs";
import { test } from "./site";

async function measure(site, page, blocks) {
  await site.paste(diamonds(blocks));
  await expect(site.narration).toContainText(`${blocks} blocks`);
  const times = await site.timeline.evaluate(async (timeline) => {
    const go = (fraction) => () => {
      timeline.value = Math.floor(fraction * timeline.max);
      timeline.dispatchEvent(new InputEvent("input", { bubbles: true }));
    };
    const press = (key) => () => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
    const time = async (act) => {
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      const start = performance.now();
      await new Promise((resolve) => {
        const observer = new MutationObserver(() => resolve(observer.disconnect()));
        observer.observe(document.querySelector(".counter"), { subtree: true, characterData: true, childList: true });
        act();
      });
      document.body.getBoundingClientRect();
      return performance.now() - start;
    };
    const times = { jump: [], forward: [], back: [] };
    // Multiples of the golden ratio spread the places over all phases, each far from the last.
    for (let place = 1; place <= 60; place++) {
      times.jump.push(await time(go(0.03 + 0.92 * ((place * 0.618034) % 1))));
      for (const _ of [1, 2]) times.forward.push(await time(press("ArrowRight")));
      for (const _ of [1, 2]) times.back.push(await time(press("ArrowLeft")));
    }
    return times;
  });
  await page.keyboard.press("Home");
  const median = (all) => all.sort((a, b) => a - b)[all.length >> 1];
  return Object.fromEntries(Object.entries(times).map(([kind, all]) => [kind, median(all)]));
}

test("steps and jumps at 1,000 blocks take at most twice as long as at 10", async ({ site, page }) => {
  await measure(site, page, 13);
  const [small, large] = [await measure(site, page, 10), await measure(site, page, 1000)];
  for (const kind of Object.keys(small)) {
    const ratio = large[kind] / small[kind];
    console.log(
      `| ${kind} | ${large[kind].toFixed(1)}ms beside ${small[kind].toFixed(1)}ms | ${ratio.toFixed(1)} | ≤ 2 |`,
    );
    expect.soft(ratio).toBeLessThanOrEqual(2);
  }
});
