import { expect } from "@playwright/test";
import { shared, test } from "./site";

test("a Bril benchmark is stepped to the end and back", async ({ site, page }) => {
  await site.option("Which φs", "(pruned)");
  await site.paste(shared("bril/core/gcd.bril"));
  await expect(site.narration).toContainText("9 blocks");
  await page.getByRole("button", { name: "First step" }).focus();

  // What the page shows at each step, going forwards and then back.
  const last = Number(await site.timeline.getAttribute("max"));
  const walk = (key) =>
    page.evaluate(
      async ([key, last]) => {
        const seen = [];
        const timeline = document.querySelector("[aria-label=Timeline]");
        for (let count = 0; count <= last; count++) {
          // Yew may yield to the browser before it draws a step, but never in the middle of drawing one.
          const step = key === "ArrowRight" ? count : last - count;
          while (timeline.valueAsNumber !== step) await new Promise((resolve) => setTimeout(resolve));
          // A pane draws only what is in its view, and the view of the tree depends on the way that it came.
          const pictures = "[aria-label='Control-flow graph'] .stage > g, [aria-label='Dominator tree'] .current";
          const panels = [...document.querySelectorAll(`${pictures}, .holdings, .algorithm, .narration`)];
          seen.push(panels.map((panel) => panel.textContent + panel.querySelectorAll(".current, .lit").length).join());
          document.dispatchEvent(new KeyboardEvent("keydown", { key }));
        }
        return seen;
      },
      [key, last],
    );
  await site.graph.getByRole("button", { name: "Zoom out" }).click();
  const forwards = await walk("ArrowRight");
  await expect(site.narration).toContainText("in SSA form");
  // v0 and v1 change round the loop, and v3 comes from either arm.
  await expect(site.phis).toHaveText([
    "v0₂ = φ(B1: v0₁, if.2: v0₂, else.2: v0₃)",
    "v1₂ = φ(B1: v1₁, if.2: v1₃, else.2: v1₂)",
    "v3₃ = φ(if.1: v3₁, else.1: v3₂)",
  ]);
  expect((await walk("ArrowLeft")).reverse()).toEqual(forwards);
  await expect(site.phis).toHaveCount(0);

  await site.press("Rename");
  await site.stepUntil("if.2 assigns v1");
  await expect(site.stack("v1")).toHaveText(["v1₃", "v1₂", "v1₁"]);
  await site.stepUntil("else.2 assigns v0");
  await expect(site.stack("v1")).toHaveText(["v1₂", "v1₁"]);
  await expect(site.region("Algorithm").locator("[aria-current]")).toContainText("push a new name");
});

test("the timeline moves by key, button, drag and play", async ({ site, page }) => {
  const phase = page.locator(".phase.current");
  for (const title of ["Order", "Dominators", "Frontiers", "Liveness", "Place φ", "Rename"]) {
    await page.keyboard.press("PageDown");
    await expect(phase).toHaveText(title);
  }
  await page.keyboard.press("Shift+ArrowRight");
  await page.keyboard.press("Shift+ArrowRight");
  await expect(site.narration).toContainText("B2 is the next child of B1");
  await site.press("Previous block");
  await expect(site.narration).toContainText("The walk starts at B1");
  await page.keyboard.press("Home");
  await expect(site.timeline).toHaveValue("0");
  await site.press("Next step");
  await expect(site.timeline).toHaveValue("1");

  const track = await page.locator(".phase", { hasText: "Frontiers" }).locator(".track").boundingBox();
  await site.timeline.hover();
  await page.mouse.down();
  await page.mouse.move(track.x + track.width / 2, track.y, { steps: 4 });
  await page.mouse.up();
  await expect(phase).toHaveText("Frontiers");

  await site.timeline.fill(String(Number(await site.timeline.getAttribute("max")) - 5));
  await site.choose("Speed", "16×");
  await site.press("Play");
  await expect(site.narration).toContainText("with 4 new φ-functions");
  await expect(page.getByRole("button", { name: "Play" })).toBeVisible();
});

test("the dominator tree grows, and a followed variable skips the others", async ({ site, page }) => {
  const nodes = site.region("Dominator tree").locator(".node");
  await site.press("Dominators");
  await expect(nodes).toHaveCount(0);
  await site.stepUntil("The only way into B3");
  await expect(nodes).toHaveText(["B1", "B2", "B3", "B4"]);
  await site.choose("Follow a variable", "Follow k");
  await site.press("Place φ");
  await page.keyboard.press("ArrowRight");
  await expect(site.narration).toContainText("k is assigned in B1, B5 and B6");
});

test("pointing shows dominance, frontiers, definitions and uses", async ({ site, page }) => {
  await site.press("Last step");
  await site.block("B3").locator("text.name").hover();
  await expect(site.graph.locator(".dominated text.name")).toHaveText(["B3", "B5", "B6", "B7"]);
  await expect(site.region("Dominator tree").locator(".frontier")).toHaveText(["B2"]);
  await expect(page.locator(".lit-line")).toHaveText(["B3:", "  if j < 20 goto B5 else B6"]);
  await site.block("B4").getByText("j₂").hover();
  await expect(site.graph.locator(".defines")).toHaveText([/^j₂ = φ/]);
  await expect(site.graph.locator(".uses")).toHaveText(["if j₂ < 20", "print j₂"]);
  await page.locator(".cm-line", { hasText: "k + 2" }).hover();
  await expect(site.graph.locator(".pointed text.name")).toHaveText("B6");
});

test("a picture pans, zooms and fits again", async ({ site, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const box = () => site.block("B3").locator(".box").boundingBox();
  const before = await box();
  await page.mouse.move(before.x + 5, before.y + 5);
  await page.mouse.down();
  await page.mouse.move(before.x + 65, before.y + 5, { steps: 2 });
  await page.mouse.up();
  expect((await box()).x).toBeCloseTo(before.x + 60, -1);
  await page.mouse.wheel(0, -200);
  await expect.poll(async () => (await box()).width).toBeGreaterThan(before.width * 1.2);
  await site.graph.getByRole("button", { name: "Fit" }).click();
  await expect.poll(box).toEqual(before);
});
