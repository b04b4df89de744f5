// From raw balance recordings to a verdict.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { commandLine } from "./driver.js";
import { panel, recordingsZip } from "./recordings.js";
import { cohortFile, file, folder, open } from "./support.js";

const study = () => recordingsZip(folder, "study.zip", "--people=40");

/** 25 s of a circle, as rows made by `row(time, x, y)`. */
function circling(header, radius, row) {
  const at = (_, step) => row(step / 50, radius * Math.cos(step / 20), 2 * radius * Math.sin(step / 20));
  return [header, ...Array.from({ length: 1250 }, at)].join("\n");
}

async function features(app) {
  await app.settled();
  return (await app.download("Save the features as CSV")).text;
}

test("a zip of recordings reaches a verdict, by the same table as on the command line", async (t) => {
  const app = await open(t);
  await app.load(study());
  assert.match(await panel(app).innerText(), /160 recordings used, from 161 files · 40 people, 80 rows, 17 features/);
  assert.equal(await features(app), commandLine("sway", study()));
  await panel(app).locator('canvas[aria-busy="false"]').nth(2).waitFor();
  assert.match((await app.download(panel(app).getByRole("button", { name: "Save SVG: Statokinesigram" }))).text, /95% ellipse/);

  await app.button("Eyes = Open (40 patients)").click();
  assert.match(await app.compare(), /“Fallers” \(n = 16\) and “Non-fallers” \(n = 24\) differ/);
  assert.match(await app.results.innerText(), /“Eyes” is “Open”/);

  await app.pick("Eyes to use", "Closed");
  await panel(app).getByText("40 people, 40 rows").waitFor();
  await app.results.getByText("This is an earlier result").waitFor();
  assert.equal(await features(app), commandLine("sway", study(), "--only", "Eyes=Closed"));
});

test("the example compares eyes closed with eyes open in the same people", async (t) => {
  const app = await open(t);
  await app.example("Raw balance recordings");
  assert.match(await app.compare("Eyes"), /differ/);
  assert.match(await app.results.innerText(), /compared with themself/);
});

test("a folder in an unknown layout is read through a mapping, and a bad file is named", async (t) => {
  mkdirSync(join(folder, "lab"));
  for (const person of [1, 2, 3]) {
    file(`lab/P${person}.txt`, circling("clock;fore;side", 3 + person, (time, x, y) => `${time};${y};${x}`));
  }
  file("lab/P4.txt", "clock;fore;side\n0;1;1\n0.1;2;2\n");
  const app = await open(t);
  await app.unfold("Start from balance recordings");
  await app.field("Choose a folder").setInputFiles(join(folder, "lab"));
  assert.match(await panel(app).getByRole("alert").innerText(), /None of the files/);

  const mapping = { "The files hold": "Centre of pressure", Sideways: "side", "Front-back": "fore", "Time column": "clock", "Unit of length": "mm" };
  for (const [label, option] of Object.entries(mapping)) await app.pick(label, option);
  await app.button("Apply").click();
  assert.equal(await features(app), commandLine("sway", join(folder, "lab"), "--cop=side,fore", "--time=clock", "--unit=mm"));
  assert.match(await panel(app).innerText(), /P4\.txt was left out\. It has 0\.0 s/);

  await app.field("Add a subject table or more files").setInputFiles(file("people.csv", "id,group\n1,a\n2,b\n3,b\n"));
  await panel(app).getByText("The groups are in “group”").waitFor();
});

test("a zip past the limits is refused, and the open table is kept", async (t) => {
  const zip = readFileSync(study());
  const directoryEntry = Buffer.from("PK\x01\x02", "latin1");
  for (let at = zip.indexOf(directoryEntry); at >= 0; at = zip.indexOf(directoryEntry, at + 1)) {
    zip.writeUInt32LE(90_000_000, at + 24);
  }
  const app = await open(t);
  await app.load(cohortFile("kept.csv"));
  await app.choose(file("huge.zip", zip));
  assert.match(await app.page.getByRole("alert").innerText(), /limit of 2000 MB.*“kept\.csv”, which is still open/s);
});

test("a saved analysis given with recordings is named as not opened", async (t) => {
  const app = await open(t);
  await app.load([study(), file("earlier.json", "{}")]);
  await app.page.locator(".note", { hasText: "Not opened with the recordings: “earlier.json”" }).waitFor();
});
