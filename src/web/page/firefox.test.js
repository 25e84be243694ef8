// A lesson in Firefox, which is driven by WebDriver BiDi.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { figuresOf, findBrowser, PAGE, PATIENCE } from "./program.js";

test("Firefox: a lesson is played with the keys and the controls, through a resize", async (context) => {
  const executablePath = findBrowser("firefox-esr", "FIREFOX");
  const browser = await launch({ browser: "firefox", executablePath, timeout: PATIENCE });
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE);
  /** @type {unknown[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));

  /** @param {string} text */
  const sees = (text) =>
    page.waitForFunction((wanted) => document.getElementById("text")?.textContent?.includes(wanted), {}, text);
  /** @param {number} accuracy */
  const seesFiguresAt = async (accuracy) => {
    for (const value of figuresOf([], ["task.steps=10", `task.accuracy=${accuracy}`], ["success", "silent"])) {
      await sees(value);
    }
  };

  await page.setViewport({ width: 1280, height: 800 });
  await page.goto(`${pathToFileURL(PAGE).href}#lesson=compounding`);
  await sees("guess");
  await page.keyboard.type("60");
  await page.keyboard.press("Enter");
  await seesFiguresAt(0.9);
  await page.setViewport({ width: 900, height: 500 });
  await page.keyboard.press(" ");
  await seesFiguresAt(0.95);
  await page.keyboard.press(" ");
  await sees("[ ]");
  await page.keyboard.press("Enter");
  await page.keyboard.type("0.995");
  await page.keyboard.press("Enter");
  await seesFiguresAt(0.995);
  await page.setViewport({ width: 400, height: 740 });
  await page.locator(".touch #bar .primary").click();
  await page.waitForFunction(() => /done = .*"compounding"/.test(localStorage.getItem("agentboard.progress") ?? ""));
  assert.deepEqual(faults, []);
});
