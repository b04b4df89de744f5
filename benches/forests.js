// @ts-check
// Microseconds per fully grown tree on noise, one thread each, with the out-of-bag error computed.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch, root } from "../tests/e2e/driver.js";
import { python, secondsInR } from "./peers.js";
import { header, median, rounded, row } from "./print.js";

const target = process.env.CARGO_TARGET_DIR ?? join(root, "target");
const ROUNDS = 3;

/** Cases, controls, features, features per split, and trees enough for ranger to take a second. */
const SHAPES = [
  [24, 99, 17, 4, 20000],
  [30, 30, 1600, 40, 10000],
  [30, 30, 1600, 533, 1500],
  [212, 357, 30, 5, 2500],
  [2500, 2500, 50, 7, 80],
];

export async function forests() {
  const browser = await launch();
  const [withSimd, withoutSimd] = [await inChromium(browser, "simd"), await inChromium(browser, "scalar")];
  const contenders = [withSimd, withoutSimd, native, ranger, randomForest, scikitLearn];
  header("Microseconds per tree", ["Table, features per split", "Page", "Page, no SIMD", "Command line", "ranger", "randomForest", "scikit-learn", "ranger / page"]);
  for (const shape of SHAPES) {
    /** @type {number[][]} */
    const times = contenders.map(() => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, contender] of contenders.entries()) times[index].push(await contender(shape));
    }
    const micros = times.map((seconds) => 1e6 * median(seconds));
    row([`${rounded(shape[0] + shape[1])} x ${rounded(shape[2])}, ${shape[3]}`, ...micros, `${rounded(micros[3] / micros[0])}x`]);
  }
  await browser.close();
}

/** @param {Awaited<ReturnType<typeof launch>>} browser @param {string} build */
async function inChromium(browser, build) {
  const page = await browser.newPage();
  const built = join(target, "forest-speed", build, "forest_speed");
  await page.goto(pathToFileURL(`${built}.js`).href);
  await page.addScriptTag({ path: `${built}.js` });
  const bytes = readFileSync(`${built}_bg.wasm`).toString("base64");
  await page.evaluate(`void wasm_bindgen.initSync({ module: Uint8Array.fromBase64("${bytes}") })`);
  /** @param {number[]} shape */
  return async ([cases, controls, features, tried, trees]) => {
    const timed = `{ const noise = wasm_bindgen.Noise.draw(${cases}, ${controls}, ${features}), start = performance.now();
      noise.grow(${tried}, ${trees}); performance.now() - start }`;
    return Number(await page.evaluate(timed)) / 1000 / trees;
  };
}

/** @param {number[]} shape */
function native(shape) {
  return Number(execFileSync(join(target, "release/examples/forest_speed"), shape.map(String), { encoding: "utf8" })) / shape[4];
}

/** @param {number[]} shape */
export function noiseInR([cases, controls, features]) {
  const rows = cases + controls;
  return `x <- matrix(rnorm(${rows * features}), ${rows}); colnames(x) <- paste0("x", 1:${features}); y <- factor(1:${rows} <= ${cases})`;
}

/** @param {number[]} shape */
function ranger(shape) {
  const [, , , tried, trees] = shape;
  const grow = `ranger(x = x, y = y, num.trees = ${trees}, mtry = ${tried}, num.threads = 1, write.forest = FALSE, verbose = FALSE)`;
  return secondsInR(`library(ranger); ${noiseInR(shape)}`, grow) / trees;
}

/** @param {number[]} shape */
function randomForest(shape) {
  const trees = shape[4] / 10;
  const grow = `randomForest(x, y, ntree = ${trees}, mtry = ${shape[3]}, keep.forest = FALSE)`;
  return secondsInR(`suppressMessages(library(randomForest)); ${noiseInR(shape)}`, grow) / trees;
}

/** @param {number[]} shape */
function scikitLearn([cases, controls, features, tried, allTrees]) {
  const trees = Math.max(30, Math.round(allTrees / 20));
  const program = `import time, numpy, sklearn.ensemble
x = numpy.random.default_rng(1).normal(size=(${cases + controls}, ${features})); y = numpy.arange(len(x)) < ${cases}
start = time.perf_counter()
sklearn.ensemble.RandomForestClassifier(${trees}, max_features=${tried}, oob_score=True).fit(x, y)
print(time.perf_counter() - start)`;
  return Number(python(program)) / trees;
}
