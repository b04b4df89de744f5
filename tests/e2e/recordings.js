// Balance recordings for the tests and the benchmark.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { commandLine } from "./driver.js";

/** A zip of simulated recordings, made once. `flags` are those of `simulate-recordings`. */
export function recordingsZip(folder, name, ...flags) {
  const path = join(folder, name);
  if (!existsSync(path)) commandLine("simulate-recordings", path, ...flags);
  return path;
}

/** 250 force-plate recordings of 60 s at 100 Hz, in nine columns. */
export const benchmarkZip = (folder) =>
  recordingsZip(folder, "plates.zip", "--people=125", "--trials=1", "--seconds=60", "--force-plate");

export const panel = (app) => app.page.getByRole("region", { name: "Balance recordings" });
