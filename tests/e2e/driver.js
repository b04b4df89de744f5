// Drives the built page in Chromium as a user would. The tests and the benchmark share it.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const builtPage = join(root, "dist/index.html");
const builtCommand = join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "release/cohortdiff");
const RUN_TIMEOUT_MS = 600_000;

/** Runs $COHORTDIFF, or else the command line's release build, and returns its standard output. */
export function commandLine(...args) {
  const command = process.env.COHORTDIFF ?? builtCommand;
  return execFileSync(command, args, { encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" });
}

/** Starts $CHROME, else Chromium from PATH, else an installed Google Chrome. */
export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROME ?? onPath.find(existsSync);
  const settings = JSON.parse(readFileSync(join(root, "tests/webdriver.json")));
  const { args } = settings["goog:chromeOptions"];
  return chromium.launch(executablePath ? { executablePath, args } : { channel: "chrome", args });
}

/** Serves `html` at every path of a loopback port, and lists the paths asked for. */
export async function serve(html) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(200, { "content-type": "text/html", "access-control-allow-origin": "*" });
    response.end(html);
  });
  server.on("upgrade", (request, socket) => {
    requests.push(request.url);
    socket.destroy();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

export class App {
  /**
   * Opens the page in a fresh profile. `workers` is the number of cores that it sees, `before` a
   * function to run in it first, and the rest goes to Playwright's `newContext`.
   */
  static async open(browser, { url = pathToFileURL(builtPage).href, workers, before, ...options } = {}) {
    const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, reducedMotion: "reduce", ...options });
    const app = new App(await context.newPage());
    if (workers) {
      await app.page.addInitScript((value) => {
        Object.defineProperty(navigator, "hardwareConcurrency", { value });
      }, workers);
    }
    if (before) await app.page.addInitScript(before);
    await app.page.goto(url);
    await app.page.getByLabel("Choose a file").waitFor({ state: "attached" });
    return app;
  }

  constructor(page) {
    this.page = page;
    this.verdict = page.locator("#verdict");
    this.results = page.getByRole("region", { name: "Results" });
    /** Uncaught errors in the page. */
    this.errors = [];
    page.on("pageerror", (error) => this.errors.push(error));
  }

  close() {
    return this.page.context().close();
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  /** Gives one or more paths to the file input. */
  choose(files) {
    return this.page.getByLabel(/^Choose (a|another) file$/).setInputFiles(files);
  }

  /** Chooses a table and waits until it is open. */
  async load(files) {
    await this.choose(files);
    await this.settled();
    await this.page.locator(".preview table").waitFor();
  }

  /** Waits until a table is open and none is being read. */
  settled() {
    return this.page.locator("fieldset:enabled > .questions").waitFor({ timeout: RUN_TIMEOUT_MS });
  }

  async example(title) {
    await this.page.locator(".examples").getByRole("button", { name: title }).first().click();
    await this.settled();
  }

  async unfold(title) {
    const fold = this.page.locator("details:not([open]) > summary", { hasText: title });
    if (await fold.count()) await fold.first().click();
  }

  async unfoldAll() {
    const closed = this.page.locator("details:not([open]) > summary");
    while (await closed.count()) await closed.first().click();
    await this.drawn();
  }

  /** Fills in settings by their labels: numbers, ticks, or the texts of options. */
  async set(settings) {
    await this.unfold("Settings");
    for (const [label, value] of Object.entries(settings)) {
      if (typeof value === "boolean") await this.field(label).setChecked(value);
      else if (typeof value === "number") await this.field(label).fill(String(value));
      else await this.pick(label, value);
    }
  }

  pick(label, option) {
    return this.field(label).selectOption({ label: option });
  }

  async startComparison(column) {
    if (column) await this.pick("Group column", column);
    await this.button("Compare groups").click();
  }

  async startRanking(column) {
    if (column) await this.pick("Outcome column", column);
    await this.button("Rank features").click();
  }

  /** Waits for the run to end, and returns the verdict's text or throws the page's message. */
  async finished() {
    await this.verdict.or(this.results.getByRole("alert")).first().waitFor({ timeout: RUN_TIMEOUT_MS });
    if (await this.verdict.count()) return this.verdict.innerText();
    throw new Error(await this.results.getByRole("alert").innerText());
  }

  async compare(column) {
    await this.startComparison(column);
    return this.finished();
  }

  async rank(column) {
    await this.startRanking(column);
    return this.finished();
  }

  /** Waits until every figure and table in view is filled in. */
  async drawn() {
    const waiting = this.page.locator("canvas[aria-busy=true], .result-table:not(:has(table))");
    await waiting.first().waitFor({ state: "detached" });
  }

  /** Clicks a button, given by name or as a locator, and returns the file that it saves. */
  async download(button) {
    const target = typeof button === "string" ? this.button(button) : button;
    const [download] = await Promise.all([this.page.waitForEvent("download"), target.click()]);
    const bytes = readFileSync(await download.path());
    return { name: download.suggestedFilename(), bytes, text: bytes.toString() };
  }
}
