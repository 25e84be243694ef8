// The real controls: for the keyboard alone, for fingers, and for a screen reader.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { figuresOf, PAGE } from "./program.js";
import { DESKTOP, PHONE, useChromium, Visit } from "./visit.js";

const BOARD = ["support-desk", "react"];
const VIEWS = ["Compare", "Why", "Runs", "Explore", "Setup", "Board"];
const MOST_TABS = 60;

const browser = await useChromium();

/**
 * Presses Tab until this has the focus.
 * @param {Visit} visit
 * @param {import("playwright-core").Locator} control
 */
async function tabTo(visit, control) {
  await control.waitFor({ state: "attached" });
  for (let presses = 0; !(await hasFocus(control)); presses++) {
    assert.ok(presses < MOST_TABS, `Tab never reached ${control}`);
    await visit.press("Tab");
  }
}

/** @param {import("playwright-core").Locator} control */
function hasFocus(control) {
  return control.evaluate((element) => element === document.activeElement);
}

/**
 * Whether a user sees this: it is neither clipped nor covered.
 * @param {import("playwright-core").Locator} control
 */
function isInSight(control) {
  return control.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
}

/**
 * Checks each view, a list, and a lesson's first two pages.
 * @param {Visit} visit
 * @param {() => Promise<string[]>} findFaults
 */
async function checkEachScreen(visit, findFaults) {
  for (const name of [...VIEWS, /^Lessons/, /Compounding/]) {
    await visit.use(name);
    assert.deepEqual(await findFaults(), [], `after ${name}`);
  }
  await visit.page.getByRole("textbox").fill("60");
  await visit.page.keyboard.press("Enter");
  await visit.sees("34.9");
  assert.deepEqual(await findFaults(), [], "in a lesson");
}

test("the arrow keys work at once, and the change is announced", async () => {
  const visit = await Visit.start(browser, DESKTOP);
  const before = await visit.page.getByRole("img").getAttribute("aria-label");
  assert.ok(before?.includes(figuresOf(BOARD, [], ["success"]).join()), `${before}`);
  await visit.press("→");
  await visit.page.getByRole("status").filter({ hasText: /\d/ }).waitFor({ state: "attached" });
  assert.equal(await isInSight(visit.control("Board")), false);
  await visit.end();
});

test("the keyboard alone moves a lever and picks a task, and the focus stays in place", async () => {
  const visit = await Visit.start(browser, DESKTOP);
  await tabTo(visit, visit.control(/^append/));
  assert.ok(await isInSight(visit.control(/^append/)));
  await visit.press("→");
  await visit.seesFiguresOf(BOARD, ["strategy.update=summarize"]);
  assert.ok(await hasFocus(visit.control(/^summarize/)));

  const task = visit.page.locator("#bar").getByRole("button", { name: /^Task/ });
  await tabTo(visit, task);
  await visit.press("Enter");
  await tabTo(visit, visit.control(/code.change/i));
  await visit.press("Enter");
  await task.waitFor();
  await visit.sees(/code.change/i);
  assert.ok(await hasFocus(task));

  await visit.press("Esc");
  assert.equal(await isInSight(task), false);
  await visit.end();
});

test("Tab, F5 and Enter on a button are the browser's", async () => {
  const visit = await Visit.start(browser, DESKTOP);
  const isLeftAlone = (/** @type {string} */ key) =>
    visit.page.evaluate((key) => dispatchEvent(new KeyboardEvent("keydown", { key, cancelable: true })), key);
  assert.deepEqual([await isLeftAlone("F5"), await isLeftAlone("Tab"), await isLeftAlone("1")], [true, true, false]);
  await tabTo(visit, visit.page.getByRole("button", { name: "About" }));
  await visit.press("Enter");
  await visit.page.getByRole("dialog", { name: "About" }).waitFor();
  await visit.end();
});

test("on a phone the usual things are one tap away, and a lever stays under the finger", async () => {
  const visit = await Visit.start(browser, PHONE);
  const isolate = visit.control(/^isolate/);
  await isolate.scrollIntoViewIfNeeded();
  const before = await isolate.boundingBox();
  await visit.use(/^isolate/);
  await visit.seesFiguresOf(BOARD, ["strategy.update=isolate"]);
  const after = await isolate.boundingBox();
  assert.ok(before && after && Math.abs(after.y - before.y) <= 1);

  for (const name of [/^Lessons/, /^Task/, /^Strategy/, /^Undo/]) {
    assert.ok(await isInSight(visit.page.locator("#bar").getByRole("button", { name })), `${name}`);
  }
  await visit.use(/^Undo/);
  await visit.seesFiguresOf(BOARD);
  await visit.end();
});

test("on a phone the result of a move in the game is in sight", async () => {
  const visit = await Visit.start(browser, PHONE, PAGE, "#lesson=on-call");
  await visit.use(/^Start/);
  await visit.use(/^Test the judge/);
  await visit.sees("The judge caught");
  assert.equal(await visit.page.locator("#sheet").evaluate((sheet) => sheet.scrollTop), 0);
  await visit.end();
});

test("on a phone every target is 44 px high, every letter is 14 px, and nothing runs off the side", async () => {
  const visit = await Visit.start(browser, PHONE);
  const findFaults = () =>
    visit.page.locator("#controls").evaluate((controls) => {
      const isAtFault = (/** @type {Element} */ element) => {
        const { height, right } = element.getBoundingClientRect();
        const isSmallTarget = element.matches("button, input, textarea, summary") && Math.round(height) < 44;
        return isSmallTarget || right > innerWidth + 1 || Number.parseFloat(getComputedStyle(element).fontSize) < 14;
      };
      const shown = [...controls.querySelectorAll("*")].filter((element) => element.checkVisibility());
      return shown.filter(isAtFault).map((element) => element.outerHTML);
    });
  await checkEachScreen(visit, findFaults);
  await visit.end();
});

for (const [name, device] of Object.entries({ "a dark desktop": DESKTOP, "a light phone": PHONE })) {
  test(`axe-core finds nothing serious on ${name}`, async () => {
    const visit = await Visit.start(browser, device);
    await visit.page.addScriptTag({ content: axe.source });
    const findFaults = async () => {
      /** @type {import("axe-core").AxeResults} */
      const { violations } = await visit.page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })");
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      return serious.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`);
    };
    assert.deepEqual(await findFaults(), []);
    await checkEachScreen(visit, findFaults);
    await visit.end();
  });
}
