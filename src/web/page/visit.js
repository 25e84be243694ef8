// For the tests: a visit to the built page in headless Chromium, as a user with keys or with fingers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { figuresOf, findBrowser, PAGE, PATIENCE } from "./program.js";

/** @typedef {import("playwright-core").BrowserContextOptions} Device */
/** @type {Device} */
export const DESKTOP = { viewport: { width: 1280, height: 800 }, colorScheme: "dark" };
/** @type {Device} */
export const PHONE = { viewport: { width: 360, height: 740 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

export function launch() {
  const executablePath = findBrowser("chromium", "CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Starts Chromium for the tests of one file, and closes what each leaves open. */
export async function useChromium() {
  const browser = await launch();
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  after(() => browser.close());
  return browser;
}

export class Visit {
  /** What went wrong in the page's script, and what it asked a network for. @type {string[]} */
  faults = [];

  /**
   * @param {import("playwright-core").Page} page
   * @param {boolean} hasTouch
   */
  constructor(page, hasTouch) {
    this.page = page;
    this.hasTouch = hasTouch;
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error") {
        this.faults.push(message.text());
      }
    });
    page.on("request", (request) => {
      if (!/^(file|blob|data):/.test(request.url())) {
        this.faults.push(request.url());
      }
    });
  }

  /**
   * @param {import("playwright-core").Browser} browser
   * @param {Device} device
   * @param {string} file
   * @param {string} hash
   */
  static async start(browser, device, file = PAGE, hash = "") {
    const context = await browser.newContext({ ...device, offline: true });
    const visit = new Visit(await context.newPage(), device.hasTouch ?? false);
    await visit.page.goto(pathToFileURL(file).href + hash);
    await visit.page.locator("#opening").waitFor({ state: "hidden" });
    return visit;
  }

  async end() {
    // The page catches a crash of the app, so only its message tells of one.
    assert.doesNotMatch((await this.page.locator("#notice").textContent()) ?? "", /agentboard has stopped/);
    await this.page.context().close();
    assert.deepEqual(this.faults, []);
  }

  /** The text of the cells. */
  async screen() {
    return (await this.page.locator("#text").textContent()) ?? "";
  }

  /** Waits until the page has fitted its cells, and drawn what it has been asked to. */
  async settle() {
    await this.page.evaluate(async () => {
      for (let frame = 0; frame < 3; frame++) {
        await new Promise(requestAnimationFrame);
      }
    });
  }

  /**
   * Waits until the screen shows this: in the cells, or on a phone in the text below them too.
   * @param {string | RegExp} wanted
   */
  async sees(wanted) {
    const pattern = typeof wanted === "string" ? new RegExp(wanted.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")) : wanted;
    const places = this.page.locator(this.hasTouch ? "#text, #caption, #own" : "#text");
    try {
      await places.filter({ hasText: pattern }).first().waitFor({ state: "attached" });
    } catch {
      assert.fail(`the screen never showed ${wanted}:\n${(await places.allTextContents()).join("\n")}`);
    }
  }

  /**
   * Waits until the screen shows the figures that `agentboard eval` prints.
   * @param {string[]} layers
   * @param {string[]} sets
   */
  async seesFiguresOf(layers, sets = [], figures = ["success", "silent", "dollars"]) {
    for (const value of figuresOf(layers, sets, figures)) {
      await this.sees(value);
    }
  }

  /**
   * Waits until the page's own notice says this.
   * @param {RegExp} wanted
   */
  async isTold(wanted) {
    await this.page.locator("#notice").filter({ hasText: wanted }).waitFor();
  }

  /**
   * The button or the option with this name.
   * @param {string | RegExp} name
   */
  control(name) {
    const controls = this.page.locator("#tabs, #sheet, #bar");
    return controls.getByRole("button", { name }).or(controls.getByRole("radio", { name })).first();
  }

  /**
   * Taps the control with this name. With keys, it gets the focus and Space, and the cells then have the keys again.
   * @param {string | RegExp} name
   */
  async use(name) {
    await (this.hasTouch ? this.control(name).tap() : this.control(name).press("Space"));
    await this.settle();
    if (!this.hasTouch) {
      await this.page.locator(":focus").evaluateAll((focused) => focused[0]?.blur());
      await this.settle();
    }
  }

  /**
   * Presses a key. With fingers, that is the button which does the same.
   * @param {string} name As the help page writes it.
   */
  async press(name) {
    if (!this.hasTouch) {
      /** @type {Record<string, string>} */
      const browserNames = { "↓": "ArrowDown", "→": "ArrowRight", PgDn: "PageDown", Esc: "Escape" };
      await this.page.keyboard.press(browserNames[name] ?? name);
      return;
    }
    const button = this.page.getByTitle(`Key: ${name}`, { exact: true }).first();
    await button.waitFor({ state: "attached" });
    if (!(await button.isVisible())) {
      await this.page.locator("#more > summary").tap();
    }
    await button.tap();
    await this.settle();
  }

  /**
   * Types a text, and gives it.
   * @param {string} text
   */
  async answer(text) {
    if (this.hasTouch) {
      await this.page.getByRole("textbox").first().fill(text);
      await this.page.locator("#controls [type=submit]").first().tap();
      await this.settle();
    } else {
      await this.page.keyboard.type(text);
      await this.press("Enter");
    }
  }

  /**
   * Pastes a text. With fingers, that is into the screen's box.
   * @param {string} text
   */
  async paste(text) {
    if (this.hasTouch) {
      await this.page.getByRole("textbox").first().tap();
    }
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.page.keyboard.press("Control+V");
  }

  /**
   * Clicks or taps the end of the first place where the screen shows this.
   * @param {RegExp} words
   */
  async pointAt(words) {
    await this.sees(words);
    const lines = (await this.screen()).split("\n");
    const row = lines.findIndex((line) => words.test(line));
    const line = lines[row] ?? "";
    const found = words.exec(line);
    const box = await this.page.locator(".xterm-screen").boundingBox();
    assert.ok(found && box);
    const x = box.x + ((found.index + found[0].length - 0.5) * box.width) / line.length;
    const y = box.y + ((row + 0.5) * box.height) / lines.length;
    await (this.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
  }

  /**
   * The text of the file that giving this name downloads.
   * @param {string} name
   */
  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.answer(name)]);
    assert.equal(download.suggestedFilename(), name);
    return readFileSync(await download.path(), "utf8");
  }
}
