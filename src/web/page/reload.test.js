// Reload, Back and Copy link, in each kind of state.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PAGE, ROOT } from "./program.js";
import { DESKTOP, useChromium, Visit } from "./visit.js";

const OWN_SCENARIO = '# Mine.\nname = "Mine"\n[task]\nsteps = 4\naccuracy = 0.8\n';
const browser = await useChromium();
const start = (hash = "") => Visit.start(browser, DESKTOP, PAGE, hash);

/**
 * Results in which all but one in `period` trials pass, with some bytes in each that do not compress.
 * @param {number} period
 */
function results(period, padding = 0) {
  const row = (/** @type {unknown} */ _, /** @type {number} */ trial) =>
    `t${trial >> 1},${trial % period !== 0},n${randomBytes(padding).toString("hex")}\n`;
  return `task,passed,remark\n${Array.from({ length: 60 }, row).join("")}`;
}

/**
 * @param {Visit} visit
 * @param {[name: string, text: string][]} files
 */
async function pick(visit, ...files) {
  const picked = files.map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) }));
  await visit.page.locator("#picker").setInputFiles(picked);
}

/** @param {Visit} visit */
async function reload(visit) {
  await visit.page.reload();
  await visit.page.locator("#opening").waitFor({ state: "hidden" });
}

/**
 * The end of the link that "Copy link" gives.
 * @param {Visit} visit
 */
async function copiedLink(visit) {
  await visit.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await visit.page.locator("#share").click();
  await visit.isTold(/is copied/);
  return new URL(await visit.page.evaluate(() => navigator.clipboard.readText())).hash;
}

/**
 * Checks that a reload, and the copied link in another browser, both show this.
 * @param {Visit} visit
 * @param {string | RegExp} sign
 */
async function keeps(visit, sign) {
  await visit.sees(sign);
  await reload(visit);
  await visit.sees(sign);
  const link = await copiedLink(visit);
  const other = await start(link);
  await other.sees(sign);
  assert.equal(await copiedLink(other), link);
  await other.end();
  return link;
}

test("a move is kept though the reload comes at once, and so is the view", async () => {
  const visit = await start();
  await visit.press("→");
  await reload(visit);
  await visit.press("4");
  assert.match(await keeps(visit, /How does a run end/), /&set=.*&view=runs/);
  await visit.end();
});

test("a game is kept through a reload, and its link gives only its word", async () => {
  const visit = await start("#lesson=on-call&word=walnut");
  await visit.sees('Your word is "walnut"');
  await visit.press("Enter");
  await visit.press("j");
  await visit.sees("The judge caught");
  await reload(visit);
  await visit.sees("The judge caught");
  await visit.sees("4 days left");
  const other = await start(await copiedLink(visit));
  await other.sees('Your word is "walnut"');
  await other.end();
  await visit.end();
});

test("a released game's code earns the same on the page, and the room's scores are kept through a reload", async () => {
  const { code, money } = JSON.parse(readFileSync(join(ROOT, "tests/released/3/game.json"), "utf8"));
  const visit = await start("#lesson=on-call&word=kettle");
  await visit.sees('Your word is "kettle"');
  await visit.paste(`Table one: ${code}`);
  const row = new RegExp(`Table one +\\$${money.toLocaleString("en-US")}`);
  await visit.sees(row);
  await reload(visit);
  await visit.sees(row);
  await visit.end();
});

test("a link that is cut short gets a message", async () => {
  const visit = await start("#layer=ten-agents&set=task.accuracy=0.95");
  const link = await copiedLink(visit);
  await visit.page.evaluate((cut) => location.assign(cut), link.slice(0, link.indexOf("5&")));
  await visit.isTold(/missing or changed/);
  await visit.end();
});

test("a file keeps its comments, and Back and Forward go between boards", async () => {
  const visit = await start("#layer=ten-agents");
  await pick(visit, ["mine.toml", OWN_SCENARIO]);
  await keeps(visit, "Mine");
  await visit.page.goBack();
  await visit.sees("34.9");
  await visit.page.goForward();
  await visit.sees("Mine");
  await visit.press("w");
  assert.match(await visit.download("mine.toml"), /^# Mine\./);
  await visit.end();
});

test("two runs of one name are both opened, and kept", async () => {
  const visit = await start();
  await pick(visit, ["results.csv", results(2)], ["results.csv", results(5)]);
  await keeps(visit, /50(\.0)?%[\s\S]*80(\.0)?%/);
  await visit.end();
});

test("a large file shows its steps and is stored, and its link says what it lacks", async () => {
  const visit = await start();
  await visit.page.evaluate(() => {
    const opening = /** @type {HTMLElement} */ (document.getElementById("opening"));
    const record = () => {
      opening.dataset.shown += opening.textContent ?? "";
    };
    new MutationObserver(record).observe(opening, { childList: true });
  });
  await pick(visit, ["big.csv", results(4, 5000)]);
  await visit.sees("big.csv: 60 trials");
  assert.match((await visit.page.locator("#opening").getAttribute("data-shown")) ?? "", /1 of 2: reading big.*2 of 2/);
  await reload(visit);
  await visit.sees("big.csv: 60 trials");
  const link = await copiedLink(visit);
  await visit.isTold(/Too large for a link.*big\.csv/);
  const other = await start(link);
  await other.isTold(/not stored in this browser: `big\.csv/);
  await other.end();
  await visit.end();
});

test("a lesson keeps its page and the guess", async () => {
  const visit = await start("#lesson=compounding");
  await visit.sees(/guess/i);
  await visit.answer("61");
  assert.match(await keeps(visit, /61(\.0)?%/), /page=2/);
  await visit.end();
});

test("a challenge keeps its design", async () => {
  const visit = await start("#lesson=on-a-budget");
  await visit.press("→");
  const before = await copiedLink(visit);
  assert.match(before, /&move=/);
  assert.equal(await keeps(visit, /budget/i), before);
  await visit.end();
});

test("the workshop keeps its list", async () => {
  const visit = await start("#lesson=workshop");
  assert.match(await keeps(visit, /workshop: 0 of/), /agenda=workshop/);
  await visit.end();
});
