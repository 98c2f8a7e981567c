// Homework and marks under what only a browser has: several tabs, real storage, files and frames.

import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { withServer } from "./server";
import { ADDRESS, Site, test } from "./site";

const HOMEWORK = [
  "# Week 5\n\n```sheet\nmode = homework\n```\n\nAnser these.\n",
  "```program\ntop:\n  x = 1\n  k = 7\n  if c goto done\nmore:\n  x = 2\ndone:\n  print x, k\n```\n",
  "```question\nfrontier more = top, done\nssa minimal\nconstants\n```\n",
].join("\n");

async function write(site: Site, text: string): Promise<void> {
  for (const name of ["Practice", "Sheets", "Write a sheet"]) await site.press(name);
  await site.paste(text, site.page.getByRole("textbox", { name: "Sheet" }));
}

async function answer(site: Site, number: number, ...picks: string[]): Promise<void> {
  const question = site.region(`Question ${number}`);
  await question.getByRole("button").first().click();
  for (const name of picks) await question.getByRole("button", { name, exact: true }).click();
}

function mark(page: Page, name: string, content: string | Buffer): Promise<void> {
  const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
  return page.getByLabel("Mark hand-ins").setInputFiles(file);
}

test("a second tab saves the latest answers, and they outlive a fixed word", async ({ site, visit }) => {
  await write(site, HOMEWORK);
  const link = await site.share();
  const [first, second] = [await visit(link), await visit(link)];
  await answer(second, 2);
  await answer(first, 1, "done");
  await answer(first, 2);
  await first.paste("x1 = 1", first.page.getByRole("textbox", { name: "Answer" }));
  await first.page.getByLabel("Student").fill("Zoë");

  await expect(second.page.getByLabel("Student")).toHaveValue("Zoë");
  await expect(second.page.getByRole("textbox", { name: "Answer" })).toHaveText("x1 = 1");
  const { answers } = JSON.parse(String(await second.saved("Save hand-in")));
  expect(answers.map((each: { answer: string }) => each.answer)).toEqual(["done", "x1 = 1", null]);

  await site.paste(HOMEWORK.replace("Anser", "Answer"), site.page.getByRole("textbox", { name: "Sheet" }));
  const later = await visit(await site.share());
  await expect(later.region("Sheet")).toContainText("Answer these.");
  await expect(later.region("Hand-in")).toContainText("2 of 3 answered");
});

test("a student's copy gives nothing away, and its link opens the teacher's own", async ({ site, page, visit }) => {
  await write(site, HOMEWORK);
  expect(String(await site.saved("Save student's copy"))).not.toContain("= top");
  const student = await visit(await site.share());
  await student.block("top").hover();
  await expect(student.graph.locator(".dominated, .frontier")).toHaveCount(0);
  await answer(student, 3, "k in top");
  await expect(student.code).toHaveText(["x = 1", "k = 7", /^if c/, "x = 2", "print x, k"]);
  await expect(student.page.getByRole("button", { name: "Edit", exact: true })).toBeHidden();
  await expect(student.page.getByLabel("Mark hand-ins")).toHaveCount(0);
  const link = await student.share();
  await student.press("Share");
  await expect(student.page.getByRole("button", { name: /Answer key|Beamer/ })).toHaveCount(0);
  for (const format of ["SVG", "Worksheet"]) expect(String(await student.saved(format))).not.toContain("φ(");
  expect(await student.page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain("= top");

  await page.goto("about:blank");
  await page.goto(link);
  await site.press("Share");
  expect(String(await site.saved("Answer key"))).toContain("top, done");
  await page.keyboard.press("Escape");
  await site.press("Edit");
  await expect(page.getByRole("textbox", { name: "Sheet" })).toContainText("= top, done");
});

test("any file is a row of the marks, which outlive a reload", async ({ site, page }) => {
  await write(site, HOMEWORK);
  const rows = site.region("Marks").getByRole("row");
  const handIn = JSON.stringify({ version: "1", student: "Zoë;=1+1", answers: ["top, done", null, null] });
  const files: [string, string | Buffer][] = [
    ["zoe.txt", handIn],
    ["essay.c", "int main() {}"],
    ["photo.png", Buffer.from([0x89, 0x50, 0, 0xff, 0xfe])],
    ["huge.json", " ".repeat(3_000_000)],
  ];
  for (const [place, [name, content]] of files.entries()) {
    await mark(page, name, content);
    await expect(rows).toHaveCount(place + 2);
  }
  await mark(page, "zoe.txt", handIn);
  await site.press("Remove photo.png");
  await page.reload();
  await expect(rows).toHaveText([/student/, /Zoë/, /essay.c.*not JSON/, /huge.json.*over the limit/]);

  const csv = await site.saved("Save CSV");
  expect([...csv.subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
  expect(String(csv).split("\n")[1]).toBe('"Zoë;=1+1","zoe.txt",1,0,0,1,""');
});

test("a sandboxed frame says that it stores no answers, and shows the hand-in", async ({ site, browser }) => {
  await write(site, HOMEWORK);
  const { hash } = new URL(await site.share());
  const page = await browser.newPage();
  await withServer(
    (path: string) => readFileSync(path),
    async (address: string) => {
      await page.goto(`${address}notices.txt`);
      await page.setContent(
        `<iframe sandbox="allow-scripts" width="1200" height="700" src="${address}${hash}"></iframe>`,
      );
      const framed = new Site(page.frameLocator("iframe"));
      await expect(framed.narration).toContainText("cannot be stored here");
      await expect(framed.region("Sheet").getByRole("alert")).toContainText("will not store your answers");
      await answer(framed, 1, "done");
      await expect(framed.page.getByLabel("Text of the hand-in")).toHaveValue(/"answer": "done"/);
    },
  );
  await page.close();
});

test("a record that cannot be read stays, and sheets go only when they are removed", async ({ site, page }) => {
  await page.evaluate(() => localStorage.setItem("phiscope.sheets", '{"version":1,"sheets":[{"te'));
  await write(site, HOMEWORK);
  await page.goto(ADDRESS);
  await site.press("‹ Sheets");
  await expect(site.region("Sheets")).toContainText("They are left as they are");
  const item = page.getByRole("listitem").filter({ hasText: "Week 5" });
  await item.getByRole("button", { name: "Remove" }).click();
  await item.getByRole("button", { name: "For good?" }).click();
  await expect(item).toHaveCount(0);
  expect(await page.evaluate(() => localStorage.getItem("phiscope.sheets"))).toBe('{"version":1,"sheets":[{"te');
});
