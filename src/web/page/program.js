// For the tests: the built page, and the program to compare it with. PAGE and AGENTBOARD name them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

export const ROOT = join(import.meta.dirname, "../../..");
export const PAGE = process.env.PAGE ?? join(ROOT, "agentboard.html");
const PROGRAM = process.env.AGENTBOARD ?? join(ROOT, "target/debug/agentboard");
/** Only a limit on a test that has gone wrong, in milliseconds. */
export const PATIENCE = Number(process.env.PATIENCE ?? 90_000);

/** A folder for a test's own files. The program runs in it. */
export const scratch = mkdtempSync(join(tmpdir(), "agentboard-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/**
 * The figures that `agentboard eval` prints, without the percent signs that the board leaves out.
 * @param {string[]} layers
 * @param {string[]} sets
 * @param {string[]} figures
 */
export function figuresOf(layers, sets, figures) {
  const words = ["eval", ...layers, ...sets.flatMap((set) => ["--set", set])];
  const printed = execFileSync(PROGRAM, words, { encoding: "utf8", cwd: scratch });
  return figures.map((figure) => {
    const value = new RegExp(`^ +${figure} +([^\\s%]+)`, "m").exec(printed)?.[1];
    assert.ok(value, printed);
    return value;
  });
}

/**
 * Where a browser is installed.
 * @param {string} name
 * @param {string} variable Names another place.
 */
export function findBrowser(name, variable) {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  const path = process.env[variable] ?? onPath.find(existsSync);
  assert.ok(path, `install ${name}, or name it in ${variable}`);
  return path;
}
