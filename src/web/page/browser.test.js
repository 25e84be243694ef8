// Plays the built page, from disk and with no network.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PAGE, ROOT, scratch } from "./program.js";
import { DESKTOP, PHONE, useChromium, Visit } from "./visit.js";

const OWN_SCENARIO = '# Mine.\nname = "<b>Mine</b>"\n[task]\nsteps = 4\naccuracy = 0.8\n';
const OWN_LESSON = `title = "Our pipeline"
keep = "Four steps are enough to hurt."
[scenes.start]
layers = ["mine.toml"]
[predict]
text = "How often is ours right?"
[[reveal]]
text = "It is right {success} of the time."
`;

const browser = await useChromium();
writeFileSync(join(scratch, "mine.toml"), OWN_SCENARIO);
writeFileSync(join(scratch, "ours.toml"), OWN_LESSON);

/**
 * Waits until the browser holds this lesson as done.
 * @param {Visit} visit
 * @param {string} lesson
 */
async function hasFinished(visit, lesson) {
  const isDone = (/** @type {string} */ name) =>
    new RegExp(`done = .*"${name}"`).test(localStorage.getItem("agentboard.progress") ?? "");
  await visit.page.waitForFunction(isDone, lesson);
}

test("the page is under 3.5 MB", () => {
  assert.ok(statSync(PAGE).size < 3.5e6);
});

for (const [name, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`${name}: a lesson is played, and stays done`, async () => {
    const visit = await Visit.start(browser, device, PAGE);
    await visit.press("l");
    await visit.use(/Compounding/);
    await visit.sees(/guess/i);
    await visit.answer("60");
    await visit.seesFiguresOf([], ["task.steps=10", "task.accuracy=0.9"], ["success", "silent"]);
    await visit.press("Space");
    await visit.seesFiguresOf([], ["task.steps=10", "task.accuracy=0.95"], ["success", "silent"]);
    await visit.press("Space");
    await visit.sees(visit.hasTouch ? "To do:" : "[ ]");
    await visit.use(/Step accuracy.*Type a value/);
    await visit.answer("0.995");
    await visit.seesFiguresOf([], ["task.steps=10", "task.accuracy=0.995"], ["success", "silent"]);
    await visit.sees(visit.hasTouch ? "Done:" : "[✓]");
    await visit.press("Space");
    await hasFinished(visit, "compounding");

    await visit.page.reload();
    await visit.page.locator("#opening").waitFor({ state: "hidden" });
    await visit.press("l");
    await visit.sees("✓ Compounding");
    await visit.end();
  });

  test(`${name}: a pasted chat becomes the room's guesses`, async () => {
    const visit = await Visit.start(browser, device, PAGE, "#lesson=compounding");
    await visit.sees(/guess/i);
    await visit.paste([40, 60, 90].map((guess) => `10:02:00 From P${guess} to Everyone: ${guess}`).join("\n"));
    await visit.sees("3 answers");
    await visit.use("Show the answer");
    await visit.sees("median 60%");
    await visit.end();
  });

  test(`${name}: a challenge is won`, async () => {
    const visit = await Visit.start(browser, device, PAGE, "#lesson=on-a-budget");
    await visit.seesFiguresOf(["support-desk", "react"]);
    for (const control of [/^isolate/, /^graph/]) {
      await visit.use(control);
    }
    const gate = visit.page.getByRole("group", { name: /^Gate/ }).getByRole("radio", { name: /^on/ });
    await (visit.hasTouch ? gate.tap() : gate.press("Space"));
    for (const control of ["More: Voters", "More: Retries", "More: Retries"]) {
      await visit.use(control);
    }
    const strategy = ["strategy.update=isolate", "strategy.partition=graph"];
    const safeguards = ["safeguards.gate=true", "safeguards.voters=2", "safeguards.retries=2"];
    await visit.seesFiguresOf(["support-desk", "react"], [...strategy, ...safeguards]);
    await hasFinished(visit, "on-a-budget");
    await visit.end();
  });
}

test("the address shares a design, and a bad one gets a message", async () => {
  const visit = await Visit.start(browser, DESKTOP, PAGE);
  await visit.pointAt(/ isolate/);
  await visit.page.waitForURL(/update=isolate/);
  const shared = await Visit.start(browser, DESKTOP, PAGE, new URL(visit.page.url()).hash);
  await shared.seesFiguresOf(["support-desk", "react"], ["strategy.update=isolate"]);
  await shared.end();

  const badLinks = {
    "#layer=suport-desk": /support-desk/,
    "#set=task.accuracy=7": /task\.accuracy/,
    "#<b>bold</b>": /<b>bold<\/b>/,
    "#sum=1&toml=name%3D'a'": /missing or changed/,
    "#lesson=nothing": /no lesson `nothing`/,
  };
  for (const [hash, message] of Object.entries(badLinks)) {
    await visit.page.evaluate((bad) => location.assign(bad), hash);
    await visit.isTold(message);
  }
  await visit.end();
});

test("a file is picked, shared and saved with its comments", async () => {
  const visit = await Visit.start(browser, DESKTOP, PAGE);
  await visit.page.locator("#picker").setInputFiles(join(scratch, "mine.toml"));
  await visit.sees("<b>Mine</b>");
  await visit.seesFiguresOf(["mine.toml"]);
  await visit.pointAt(/ isolate/);
  await visit.press("w");
  const saved = await visit.download("mine.toml");
  assert.match(saved, /^# Mine\.[\s\S]*update = "isolate"/);

  await visit.page.waitForURL(/isolate/);
  await visit.page.reload();
  await visit.seesFiguresOf(["mine.toml"], ["strategy.update=isolate"]);
  await visit.end();
});

test("a dropped file that is not a scenario is refused by name", async () => {
  const visit = await Visit.start(browser, DESKTOP, PAGE);
  await visit.page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["[task]\nstepz = 3\n"], "bad.toml"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
  await visit.isTold(/bad\.toml:2.*steps/);
  await visit.end();
});

test("every view opens, and keys work during a search", async () => {
  const visit = await Visit.start(browser, DESKTOP, PAGE);
  for (const [place, name] of ["Board", "Compare", "Why", "Runs", "Explore", "Setup"].entries()) {
    await visit.press(String(place + 1));
    await visit.page.locator("#tabs [aria-current]", { hasText: name }).waitFor({ state: "attached" });
  }
  await visit.press("5");
  await visit.use("Best design");
  await visit.press("g");
  await visit.sees("Glossary");
  await visit.end();
});

test("the flow moves by itself, unless the user asks for less motion", async () => {
  const visit = await Visit.start(browser, DESKTOP, PAGE);
  await visit.press("f");
  await visit.sees(/\b[1-9]\d? of 100/);
  await visit.end();

  const still = await Visit.start(browser, { ...DESKTOP, reducedMotion: "reduce" }, PAGE);
  await still.press("f");
  await still.sees("Motion is off");
  await still.end();
});

test("a teacher's lesson is built in, with the file that it names", async () => {
  const page = join(scratch, "ours.html");
  execFileSync(join(ROOT, "src/web/build"), ["--out", page, join(scratch, "ours.toml")]);
  const visit = await Visit.start(browser, DESKTOP, page);
  await visit.pointAt(/Our pipeline/);
  await visit.sees("How often is ours right?");
  await visit.answer("50");
  await visit.seesFiguresOf(["mine.toml"], [], ["success"]);
  await visit.end();
});
