// @ts-check
// Time, freezes and memory in the page, and time on the command line.

import { readFileSync } from "node:fs";
import { App, commandLine, launch } from "../tests/e2e/driver.js";

/** A browser that has just been launched is still busy with itself. */
const BROWSER_START_MS = 1500;

/** @param {() => unknown} work */
export async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** @param {string[]} args */
export const secondsOnCommandLine = (...args) => seconds(() => commandLine(...args));

/**
 * From the last click or choice that `work` makes to the page's last change, by the page's own
 * clock: the driver can be half a second late in noticing.
 * @param {App} app @param {() => Promise<unknown>} work
 */
export async function secondsInPage(app, work) {
  await work();
  return Number(await app.page.evaluate("watched.changed - watched.asked")) / 1000;
}

/** Runs in the page: notes its inputs, changes and longest task, and when each stage is shown. */
const WATCH = `window.watched = { freeze: 0, stages: [] };
  new PerformanceObserver((tasks) => {
    for (const task of tasks.getEntries()) watched.freeze = Math.max(watched.freeze, task.duration);
  }).observe({ type: "longtask" });
  for (const type of ["click", "change"]) addEventListener(type, () => Object.assign(watched, { asked: performance.now(), stages: [] }), true);
  new MutationObserver(() => {
    watched.changed = performance.now();
    if (document.querySelector("#early-verdict")) watched.early ??= watched.changed;
    const label = document.querySelector("#verdict") ? "" : document.querySelector(".activity span")?.textContent;
    if (label !== undefined && label !== watched.stages.at(-1)?.label) watched.stages.push({ label, at: performance.now() });
  }).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });`;

/**
 * Opens the page in a browser of its own, and runs `use`. Returns what that returns, when the
 * finding was first shown, the longest freeze, the seconds of each stage, and the peak memory of the tab with its workers (Linux only).
 * @template T @param {(app: App) => Promise<T>} use @param {number} [workers]
 */
export async function inPage(use, workers) {
  const browser = await launch();
  try {
    const app = await App.open(browser, /** @type {object} */ ({ workers, before: WATCH }));
    await app.page.waitForTimeout(BROWSER_START_MS);
    const result = await use(app);
    /** @type {{freeze: number, asked: number, early: number, stages: {label: string, at: number}[]}} */
    const { freeze, asked, early, stages } = await app.page.evaluate("watched");
    /** @type {Map<string, number>} */
    const stageSeconds = new Map();
    for (const [index, { label, at }] of stages.slice(0, -1).entries()) {
      if (label) stageSeconds.set(label, (stageSeconds.get(label) ?? 0) + (stages[index + 1].at - at) / 1000);
    }
    const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
    const peaks = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => peakMegabytes(id));
    // The browser reports only tasks of 50 ms or more.
    return { result, early: (early - asked) / 1000, freeze: freeze ? `${Math.round(freeze)}` : "< 50", stageSeconds, megabytes: Math.max(...peaks) };
  } finally {
    await browser.close();
  }
}

/** @param {number} id */
function peakMegabytes(id) {
  if (process.platform !== "linux") return NaN;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]) / 1024;
}
