// The cells: they fill the window, and go on drawing whatever happens to it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, PHONE, useChromium, Visit } from "./visit.js";

/** A row of 14 px letters is this high, in pixels. */
const LEAST_ROW_HEIGHT = 16;

const browser = await useChromium();

/**
 * Moves a lever there and back, and waits for the cells to show each.
 * @param {Visit} visit
 */
async function stillDraws(visit) {
  await visit.settle();
  await visit.control(/^isolate/).dispatchEvent("click");
  await visit.seesFiguresOf(["support-desk", "react"], ["strategy.update=isolate"]);
  await visit.control(/^append/).dispatchEvent("click");
  await visit.seesFiguresOf(["support-desk", "react"]);
}

/** @param {Visit} visit */
async function fillsItsRoom(visit) {
  await visit.page.waitForFunction(() => {
    const canvas = document.querySelector("canvas");
    const room = document.getElementById("stage")?.getBoundingClientRect();
    const box = canvas?.getBoundingClientRect();
    if (!canvas || !room || !box) {
      return false;
    }
    const fits = box.right <= room.right && box.bottom <= room.bottom;
    const fills = box.width > 0.9 * room.width && box.height > 0.85 * room.height;
    return fits && fills && Math.abs(canvas.width - box.width * devicePixelRatio) <= 2;
  });
}

test("Present mode comes and goes", async () => {
  const visit = await Visit.start(browser, DESKTOP);
  for (const hasHeavyLines of [true, false, true, false]) {
    await visit.press("P");
    await visit.sees(hasHeavyLines ? "┏" : "╭");
    await fillsItsRoom(visit);
  }
  await stillDraws(visit);
  await visit.end();
});

test("the window is resized, down to nearly nothing and back", async () => {
  const visit = await Visit.start(browser, DESKTOP);
  for (const [width = 0, height = 0] of [
    [900, 500],
    [1280, 800],
    [400, 700],
    [1280, 800],
  ]) {
    await visit.page.setViewportSize({ width: 40, height: 30 });
    await visit.settle();
    await visit.page.setViewportSize({ width, height });
    await stillDraws(visit);
    await fillsItsRoom(visit);
  }
  await visit.end();
});

test("the page is zoomed to 175% and back", async () => {
  const visit = await Visit.start(browser, DESKTOP);
  const devtools = await visit.page.context().newCDPSession(visit.page);
  for (const zoom of [1.75, 1]) {
    const window = { width: Math.round(1280 / zoom), height: Math.round(800 / zoom) };
    await devtools.send("Emulation.setDeviceMetricsOverride", { ...window, deviceScaleFactor: zoom, mobile: false });
    await stillDraws(visit);
    await fillsItsRoom(visit);
  }
  await visit.end();
});

test("a phone is turned on its side and back, and its letters stay 14 px", async () => {
  const visit = await Visit.start(browser, PHONE);
  for (const [width = 0, height = 0] of [
    [740, 360],
    [360, 740],
  ]) {
    await visit.page.setViewportSize({ width, height });
    await stillDraws(visit);
    await fillsItsRoom(visit);
    const box = await visit.page.locator("canvas").first().boundingBox();
    const rows = (await visit.screen()).split("\n").length;
    assert.ok(box && box.height / rows >= LEAST_ROW_HEIGHT);
  }
  await visit.end();
});

test("an error in a script shows a message", async () => {
  const visit = await Visit.start(browser, DESKTOP);
  await visit.page.addScriptTag({ content: 'setTimeout(() => { throw new Error("thrown"); });' });
  await visit.isTold(/thrown.*reload/);
  await visit.page.addScriptTag({ content: 'Promise.reject(new Error("rejected"));' });
  await visit.isTold(/rejected.*reload/);
});
