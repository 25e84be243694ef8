// A seeded random walk of keys, taps and resizes. SEED and MOVES give another walk.

import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "./program.js";
import { DESKTOP, useChromium, Visit } from "./visit.js";

const SEED = Number(process.env.SEED ?? 1);
const MOVES = Number(process.env.MOVES ?? 120);
const ARROWS = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"];
const KEYS = [...ARROWS, ...ARROWS, ...ARROWS, "Enter", "Escape", "Space", "PageDown", ..."111123456PDSTstulgxk?"];
const WINDOWS = [
  { width: 1280, height: 800 },
  { width: 900, height: 500 },
  { width: 740, height: 360 },
  { width: 360, height: 740 },
];
/** Enough presses of Esc to leave a control, a dialog, the experiments and a lesson. */
const ESCAPES = 6;

const browser = await useChromium();

/**
 * Park and Miller's generator, giving numbers between 0 and 1.
 * @param {number} seed
 */
function generator(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

test(`a walk from seed ${SEED} ends with the figures of eval, and no error`, async () => {
  const random = generator(SEED);
  /** @type {<T>(items: T[]) => T} */
  const pick = (items) => /** @type {never} */ (items[Math.floor(random() * items.length)]);
  const visit = await Visit.start(browser, { ...DESKTOP, reducedMotion: "reduce" });
  const { page } = visit;

  const pressKey = () => page.keyboard.press(pick(KEYS));
  const resize = () => page.setViewportSize(pick(WINDOWS));
  const tapCell = async () => {
    const [across, down] = [random(), random()];
    const box = await page.locator("#stage").boundingBox();
    if (box) {
      await page.mouse.click(box.x + across * box.width, box.y + down * box.height);
    }
  };
  // One script finds the control and presses it, since the app's own work may take it away at any time.
  const tapControl = () =>
    page.locator("#controls").evaluate((controls, share) => {
      const all = [...controls.querySelectorAll(":is(#tabs, #own, #bar) [data-id]")];
      const control = all[Math.floor(share * all.length)];
      if (control instanceof HTMLElement) {
        control.focus();
        control.click();
      }
    }, random());

  for (let move = 0; move < MOVES; move++) {
    await pick([pressKey, pressKey, pressKey, pressKey, tapControl, tapControl, tapCell, resize])();
    await visit.settle();
  }

  await page.setViewportSize({ width: 1280, height: 800 });
  for (let press = 0; press < ESCAPES; press++) {
    await visit.settle();
    await visit.press("Esc");
  }
  await visit.press("1");
  await visit.press("w");
  await page.getByRole("textbox").fill("walk.toml");
  const [download] = await Promise.all([page.waitForEvent("download"), visit.press("Enter")]);
  await download.saveAs(join(scratch, "walk.toml"));
  await visit.seesFiguresOf(["walk.toml"], [], ["success", "dollars"]);
  await visit.end();
});
