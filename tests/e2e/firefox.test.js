import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { builtPage } from "./driver.js";
import { cohortFile, open } from "./support.js";

/** A WebDriver session, as a function that posts one command. */
async function startFirefox(t) {
  const driver = spawn("geckodriver", ["--port", "0", "--websocket-port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  const address = await new Promise((resolve, reject) => {
    driver.on("error", reject).on("exit", reject);
    createInterface(driver.stdout).on("line", (line) => line.includes("Listening on") && resolve(line.split(" ").at(-1)));
  });
  let session = `http://${address}/session`;
  t.after(() => fetch(session, { method: "DELETE" }).finally(() => driver.kill()));
  const post = async (path, body = {}) => {
    const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    const { value } = await (await fetch(session + path, request)).json();
    if (value?.error) throw new Error(`${path}: ${value.message}`);
    return value;
  };
  const alwaysMatch = { "moz:firefoxOptions": { args: ["-headless"] }, timeouts: { implicit: 120_000 } };
  session += `/${(await post("", { capabilities: { alwaysMatch } })).sessionId}`;
  return post;
}

test("Firefox gives Chromium's verdicts and draws the figures", async (t) => {
  const table = cohortFile("cohort.csv", { shift: 0.8 });
  const chromium = await open(t);
  await chromium.load(table);

  const post = await startFirefox(t);
  const find = (value) => post("/element", { using: "xpath", value });
  const act = async (path, action, body) => post(`/element/${Object.values(await find(path))[0]}/${action}`, body);
  await post("/url", { url: pathToFileURL(builtPage).href });
  await act("//input[@type='file']", "value", { text: table });
  for (const [question, select, button] of [["compare", "Group column", "Compare groups"], ["rank", "Outcome column", "Rank features"]]) {
    await act(`//label[.='${select}']/../select//option[.='group']`, "click");
    await act(`//button[.='${button}']`, "click");
    const text = await post("/execute/sync", { script: "return arguments[0].textContent", args: [await find("//*[@id='verdict']")] });
    await find("//canvas[@aria-busy='false']");
    await chromium[question]("group");
    assert.equal(text, await chromium.verdict.textContent());
  }
});
