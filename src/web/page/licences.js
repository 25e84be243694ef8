// The licences of all the code that is inside the page.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

// The canvas addon draws blocks and borders without the font and needs no WebGL. It is why the page uses xterm.js 5.
const SCRIPTS = ["@xterm/xterm", "@xterm/addon-canvas", "@xterm/addon-fit", "preact"];

/** @typedef {{ name: string, version: string, license: string | null, manifest_path: string }} Crate */

/**
 * The licence files in a package's folder. Where it offers MIT as one choice, that is the one taken.
 * @param {string} folder
 * @param {string} licence
 */
function textsIn(folder, licence) {
  const entries = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  const names = entries.map((entry) => entry.name).filter((name) => /^(licen[cs]e|copying|notice)/i.test(name));
  const mit = names.filter((name) => /mit/i.test(name));
  const chosen = mit.length > 0 && !licence.includes("AND") ? mit : names;
  const texts = chosen.map((name) => readFileSync(join(folder, name), "utf8").trim());
  return texts.join("\n\n") || `Under the licence ${licence}. The package holds no copy of it.`;
}

/**
 * Each text once, under the names of the packages that it covers.
 * @param {Crate[]} crates All that Cargo knows of.
 * @param {string} tree What `cargo tree` prints of those that are compiled in.
 */
export function licences(crates, tree) {
  const compiled = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  const packages = crates
    .filter((crate) => compiled.has(`${crate.name} v${crate.version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
  for (const name of SCRIPTS) {
    const folder = join(import.meta.dirname, "node_modules", name);
    packages.push({ ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")), folder });
  }

  /** @type {Map<string, string[]>} */
  const covered = new Map();
  for (const { name, version, license, folder } of packages) {
    const text = textsIn(folder, license ?? "");
    covered.set(text, [...(covered.get(text) ?? []), `${name} ${version}`]);
  }
  const sections = [...covered].map(([text, names]) => `== ${names.join(", ")} ==\n\n${text}`);
  sections.push("== The Rust standard library ==\n\nCopyright The Rust Project Contributors, under the MIT licence.");
  return sections.join("\n\n\n");
}
