// The built site, under a path of a made-up host. Any other request, and anything in the console, fails the test.

import { existsSync, readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";

export const ADDRESS = "https://course.test/week-5/ssa/";

export async function serve(context, complain) {
  await context.route("**", (route) => {
    const url = route
      .request()
      .url()
      .replace(/[?#].*/, "");
    const path = `dist/${url.slice(ADDRESS.length) || "index.html"}`;
    if (url.startsWith(ADDRESS) && existsSync(path)) return route.fulfill({ path });
    complain(`requested ${url}`);
    return route.abort();
  });
}

export class Site {
  constructor(page) {
    this.page = page;
    this.editor = page.getByRole("textbox", { name: "Program" });
    this.narration = page.getByRole("status", { name: "Narration" });
    this.timeline = page.getByRole("slider", { name: "Timeline" });
    this.graph = this.region("Control-flow graph");
    this.code = this.graph.locator("text.code");
    this.phis = this.code.filter({ hasText: "φ(" });
  }

  region(name) {
    return this.page.getByRole("region", { name });
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  choose(name, label) {
    return this.page.getByRole("combobox", { name, exact: true }).selectOption({ label });
  }

  /** Goes to a room, by the title of its panel. */
  async enter(title) {
    const ways = {
      Lessons: ["Learn", /^(Start|Go on) with lesson/],
      Exercises: ["Practice"],
      Predict: ["Practice", "Predict"],
      "Check my SSA": ["Check my work"],
      "Run or break it": ["Explore", "Run"],
      "Ask why": ["Explore", "Ask why"],
    };
    for (const name of ways[title] ?? [title]) await this.press(name);
  }

  async lesson(title) {
    await this.press("Learn");
    await this.press(new RegExp(`^\\d+\\. ${title}`));
  }

  /** Makes a choice in the chip of a pass. `words` are a part of the item's title. */
  async option(name, words, pass = "Build SSA") {
    await this.press(`Options of ${pass}`);
    const menu = this.page.getByRole("combobox", { name, exact: true });
    await menu.selectOption({ label: await menu.locator("option", { hasText: words }).first().textContent() });
    await this.page.keyboard.press("Escape");
  }

  /** Presses a button of the menu at the end of the pipeline. */
  async more(name) {
    await this.press("More");
    await this.press(name);
    await this.press("More");
  }

  /** Adds a pass by its title: at the end, or before the pass with the title `before`. */
  async addPass(title: string, before?: string): Promise<void> {
    await this.press(before ? `Insert a pass before ${before}` : "Add a pass");
    await this.page.getByRole("listbox", { name: "Passes" }).locator("b").getByText(title, { exact: true }).click();
  }

  async machine(title: string): Promise<void> {
    await this.press("Choose a machine");
    await this.choose("Machine", title);
    await this.press("Choose a machine");
  }

  async removePass(title) {
    await this.press(`Options of ${title}`);
    await this.press(/^Remove [a-z]/);
  }

  /** Presses an export's button in the Share dialog, and gives the file. */
  async saved(format) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(format)]);
    return readFileSync(await download.path());
  }

  tab(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  block(name, within = this.graph) {
    return within
      .locator(".block, .node")
      .filter({ has: this.page.locator("text.name").getByText(name, { exact: true }) });
  }

  /** Gives the link that the Share button offers. */
  async share() {
    await this.press("Share");
    const link = this.page.getByRole("textbox", { name: "Link" });
    await expect(link).toHaveValue(/#v=3/);
    const address = await link.inputValue();
    await this.page.keyboard.press("Escape");
    return address;
  }

  async paste(text, editor = this.editor) {
    await editor.click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await editor.evaluate((editor, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
    await this.page.keyboard.press("Escape");
  }

  /** The loop runs in the page, since a round trip for each of hundreds of steps would take minutes. */
  async stepUntil(words, key = "ArrowRight") {
    await this.narration.evaluate(
      async (narration, [words, key]) => {
        const place = () => document.querySelector("[aria-label=Timeline]").getAttribute("aria-valuetext");
        for (let stalls = 0; stalls < 20 && !narration.textContent.includes(words); ) {
          const [before, deadline] = [place(), Date.now() + 1000];
          document.dispatchEvent(new KeyboardEvent("keydown", { key }));
          do await new Promise((resolve) => setTimeout(resolve));
          while (place() === before && Date.now() < deadline);
          if (place() === before) stalls++;
        }
      },
      [words, key],
    );
    await expect(this.narration).toContainText(words);
  }

  stack(variable) {
    return this.page.getByRole("list", { name: `Stack of ${variable},` }).locator(".top");
  }
}

export const test = base.extend({
  complaints: async ({ page }, use) => {
    const complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(String(error)));
    await use(complaints);
    expect(complaints).toEqual([]);
  },
  /** Opens an address in a browser that has never seen the site. */
  visit: async ({ browser, complaints }, use) => {
    const context = await browser.newContext();
    await serve(context, (complaint) => complaints.push(complaint));
    await use(async (address) => {
      const page = await context.newPage();
      page.on("console", (message) => complaints.push(message.text()));
      page.on("pageerror", (error) => complaints.push(String(error)));
      await page.goto(address);
      return new Site(page);
    });
    await context.close();
  },
  /** The opening example, with every step. */
  site: async ({ page, context, complaints }, use) => {
    await serve(context, (complaint) => complaints.push(complaint));
    await page.goto(ADDRESS);
    const site = new Site(page);
    await expect(site.narration).toContainText("7 blocks");
    await site.choose("Detail", "Every step");
    await use(site);
  },
});

/** A file of the corpus beside the checkout. Without it the test is skipped, except under CI. */
export function shared(path) {
  const file = `../shared/corpus/${path}`;
  if (!existsSync(file) && !process.env.CI) base.info().skip(true, `${file} is missing`);
  return readFileSync(file, "utf8");
}
