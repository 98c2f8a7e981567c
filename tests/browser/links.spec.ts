// A link of version 1 opens on the same moment of the same story in every release. `links.json` has the drafts and
// steps of some links, with what `phiscope trace` and `phiscope check` of release 0.1.0 say at those steps. A
// sentence there may be reworded, but must still tell the same event.

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { expect } from "@playwright/test";
import { ADDRESS, test } from "./site";

const LINKS = JSON.parse(readFileSync("tests/browser/links.json", "utf8"));

for (const { name, draft, step, mode, place, last, narration } of LINKS) {
  test(`a version 1 link opens at its step: ${name}`, async ({ visit }) => {
    const data = deflateSync(JSON.stringify(draft)).toString("base64url");
    const site = await visit(`${ADDRESS}#v=1&p=${data}&step=${step}`);
    await expect(site.narration).toContainText(narration);

    // A presentation hides these controls, which a search by role would then not find.
    const timeline = site.page.getByLabel("Timeline");
    await expect(timeline).toHaveAttribute("aria-valuetext", place);
    await expect(timeline).toHaveAttribute("max", String(last));
    await expect(site.page.locator(mode ? `.room.${mode}` : ".room")).toHaveCount(mode ? 1 : 0);
    await expect(site.page.getByRole("button", { name: "Stop presenting" })).toHaveCount(draft.present ? 1 : 0);
    await expect(site.region("Second graph")).toHaveCount(draft.compare ? 1 : 0);
  });
}

test("a version 2 link opens with its followed variable and its folded loop", async ({ visit }) => {
  const draft = '{"version":2,"text":"A -> B\\nB -> C\\nC -> B, D\\ndefs x: C","marks":{"follow":"x","folded":["B"]}}';
  const site = await visit(`${ADDRESS}#v=2&p=${deflateSync(draft).toString("base64url")}&step=4`);
  await expect(site.timeline).toHaveValue("4");
  await expect(site.block("B")).toContainText("a loop of 2 blocks");
  await expect(site.page.getByLabel("Follow a variable").locator(":checked")).toHaveText("Follow x");
});
