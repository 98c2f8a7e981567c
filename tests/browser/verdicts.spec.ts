// The rooms “Valid SSA?” and “Same meaning?”.

import { expect } from "@playwright/test";
import { test } from "./site";

const SUM: string = "s = 0\ni = 0\nL: if i >= n goto E\ns = s + i\ni = i + 1\ngoto L\nE: print s";
const SUM_IN_SSA: string =
  "A: s0 = 0\ni0 = 0\nL: s1 = phi(A: s0, B: s2)\ni1 = phi(A: i0, B: i2)\nif i1 >= n goto E\n" +
  "B: s2 = s1 + i1\ni2 = i1 + 1\ngoto L\nE: print s1";

test("Valid SSA? judges the answer, by the inputs of the original", async ({ site, page, visit }) => {
  await site.paste(SUM);
  await site.enter("Check my SSA");
  const answer = page.getByRole("textbox", { name: "Answer" });
  await site.paste(SUM_IN_SSA, answer);
  await expect(site.narration).toContainText("Correct");
  await site.press("Valid SSA?");
  await expect(site.narration).toContainText("This is valid SSA form");

  await site.paste(SUM_IN_SSA.replace("print s1", "print s3"), answer);
  await expect(site.narration).toContainText("s3 is used here, but nothing defines it");
  await expect(site.graph.locator(".line.current")).toContainText("print s3");
  const other = await visit(await site.share());
  await expect(other.narration).toContainText("The original has no such input");
  await page.reload();
  await expect(site.narration).toContainText("s3 is used here");

  await site.press("Judge the program instead");
  await expect(site.narration).toContainText("s is assigned here");
  await site.press("My SSA form");
  await expect(answer).toContainText("print s3");
});

test("without an answer, Valid SSA? judges the program", async ({ site }) => {
  await site.paste("s1 = 1\ns2 = s1 + 1\nprint s3");
  await site.press("Check my work");
  await site.press("Valid SSA?");
  await expect(site.narration).toContainText("s3 is used here, but nothing defines it");
  await site.paste("x3 = x1 + x2");
  await expect(site.narration).toContainText("taken to be an input: x1, x2");
});

test("Same meaning? underlines the line that reads the wrong name", async ({ site, page }) => {
  await site.paste(SUM);
  await site.press("Check my work");
  await site.press("Same meaning?");
  await site.paste(SUM_IN_SSA.replace("s1 + i1", "s1 + i0"), page.getByRole("textbox", { name: "After the pass" }));
  const room = site.region("Did my pass change the meaning?");
  await expect(room).toContainText("Line 6, error: On the input n=2");
  await expect(room).not.toContainText("Line 9, error");
  await expect(room).toContainText("With i1 in place of i0");
  await site.press("Valid SSA?");
  await expect(site.region("Is it valid SSA?")).toContainText("✓ Valid");
});

test("Same meaning? runs every function, and says when it has seen nothing", async ({ site, page }) => {
  const program = (step: number): string => `func f(a) {\nreturn a\n}\nfunc g(a) {\nb = a + ${step}\nreturn b\n}`;
  await site.paste(program(1));
  await site.press("Check my work");
  await site.press("Same meaning?");
  await expect(site.narration).toContainText("No difference was found in f and g");
  await site.paste(program(2), page.getByRole("textbox", { name: "After the pass" }));
  await expect(site.narration).toContainText("In g, on the input 0");

  await site.paste("x = a + 1");
  await site.press("Check my work");
  await site.press("Same meaning?");
  await site.paste("x = a + 2", page.getByRole("textbox", { name: "After the pass" }));
  await expect(site.narration).toContainText("Nothing could be compared");
});
