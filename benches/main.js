// @ts-check
// Times the product in Chromium and on the command line, beside its peers, and prints Markdown.

import { rmSync } from "node:fs";
import { cpus } from "node:os";
import { launch } from "../tests/e2e/driver.js";
import { analyses, peerAnalyses, workers } from "./analyses.js";
import { designs } from "./designs.js";
import { features, reading } from "./features.js";
import { forests } from "./forests.js";
import { versions } from "./peers.js";
import { folder } from "./tables.js";

const parts = new Map(Object.entries({ forests, analyses, designs, peerAnalyses, workers, reading, features }));
const asked = process.argv.length > 2 ? process.argv.slice(2) : [...parts.keys()];

try {
  const browser = await launch();
  console.log(`${cpus().length} cores of ${cpus()[0].model}; Chromium ${browser.version()}; ${versions()}`);
  await browser.close();
  for (const name of asked) {
    const part = parts.get(name);
    if (!part) throw new Error(`The parts are: ${[...parts.keys()].join(", ")}.`);
    await part();
  }
} finally {
  rmSync(folder, { recursive: true });
}
