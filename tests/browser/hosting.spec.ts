// The ways in which the site reaches a viewer: from disk, offline, and in the sandboxed iframe of a course system.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { expect } from "@playwright/test";
import { withServer } from "./server";
import { Site, test } from "./site";

test("the single file works from disk", async ({ page, complaints }) => {
  page.on("request", (request) => /^(data|blob):|phiscope.html/.test(request.url()) || complaints.push(request.url()));
  await page.goto(pathToFileURL(resolve("dist/phiscope.html")).href);
  const site = new Site(page);
  await site.enter("Lessons");
  await page.getByRole("link", { name: "These two paths" }).click();
  await expect(site.narration).toContainText("first meet at done");
});

test("a link works in an iframe that may only run scripts", async ({ page }) => {
  const draft = { version: 1, text: "x = 1\nif c goto B\nx = 2\nB: print x" };
  const link = `?embed=program,graph#v=1&p=${deflateSync(JSON.stringify(draft)).toString("base64url")}&step=3`;
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error)));

  await withServer(
    (path) => readFileSync(path),
    async (address) => {
      await page.goto(`${address}notices.txt`);
      await page.setContent(
        `<iframe sandbox="allow-scripts" width="1200" height="700" src="${address}${link}"></iframe>`,
      );
      const site = new Site(page.frameLocator("iframe"));
      await expect(site.timeline).toHaveValue("3");
      await expect(site.region("Dominator tree")).toBeHidden();
      await site.press("Last step");
      await expect(site.phis).toHaveCount(1);

      await site.editor.fill("a = 1\nb = 1\nif c goto B\na = 2\nb = 2\nB: print a, b");
      await expect(site.phis).toHaveCount(2);
      await site.press("First step");
      await page.keyboard.press("?");
      await site.press("Close");
      await expect(site.page.getByRole("dialog")).toBeHidden();
    },
  );
  expect(errors).toEqual([]);
});

test("the site works offline after one visit, and picks up a new release", async ({ page }) => {
  // With no release, the server is out of reach.
  let release = "one";
  const read = (path) => {
    if (!release) return undefined;
    if (!/index.html|offline.js/.test(path)) return readFileSync(path);
    const text = readFileSync(path, "utf8");
    return text.replace("<title>", `<title>${release} `).replace('RELEASE = "', `RELEASE = "${release}`);
  };
  const isKept = async (name) => {
    const keys = await page.evaluate(async () => navigator.serviceWorker.controller && (await caches.keys()).join());
    return new RegExp(`^[^,]* ${name}\\w+$`).test(keys);
  };

  await withServer(read, async (address) => {
    const site = new Site(page);
    await page.goto(address);
    for (const name of ["one", "two"]) {
      await expect.poll(() => isKept(name)).toBe(true);
      release = undefined;
      await page.reload();
      await expect(page).toHaveTitle(`${name} phiscope`);
      await site.enter("Predict");
      await expect(site.narration).toContainText("Which block");
      release = "two";
      await page.reload();
      await expect(page).toHaveTitle("two phiscope");
    }
  });
});

test("the site works offline from a host that serves it only as index.html", async ({ page }) => {
  let isOnline = true;
  await withServer(
    (path, file) => isOnline && file && readFileSync(path),
    async (address) => {
      await page.goto(`${address}index.html`);
      await page.waitForFunction(() => navigator.serviceWorker.controller);
      isOnline = false;
      await page.reload();
      await expect(new Site(page).narration).toContainText("7 blocks");
    },
  );
});

test("the cached page is shown in place of the host's error", async ({ page }) => {
  let status: number | undefined;
  await withServer(
    (path: string) => status ?? readFileSync(path),
    async (address: string) => {
      await page.goto(address);
      await page.waitForFunction(() => navigator.serviceWorker.controller);
      for (status of [503, 404]) {
        await page.reload();
        await expect(new Site(page).narration).toContainText("7 blocks");
      }
    },
  );
});
