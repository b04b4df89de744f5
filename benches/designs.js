// @ts-check
// What a design adds to a comparison's time, and how soon its verdict is shown.

import { inPage, secondsInPage, secondsOnCommandLine } from "./measure.js";
import { header, row } from "./print.js";
import { table } from "./tables.js";

/** One of them differs between the groups. */
const CONFOUNDERS = ["x1", "x10", "x11"];

/** @param {string} path @param {string[]} confounders */
function runInPage(path, confounders) {
  return inPage(async (app) => {
    await app.load(path);
    await app.pick("Group column", "group");
    for (const [place, label] of confounders.entries()) {
      await app.field(place ? "And for" : "Adjust for a confounder").last().selectOption({ label });
      await app.field("And for").nth(place).waitFor();
    }
    return secondsInPage(app, () => app.compare().then(() => app.drawn()));
  });
}

export async function designs() {
  header("Designs", ["Comparison", "Page, s", "Times the plain one", "Verdict shown, s", "Command line, s"]);
  for (const rows of [150, 1230]) {
    let plain = NaN;
    /** @type {[string, number, string[]][]} */
    const kinds = [["plain", 2, []], ["three confounders", 2, CONFOUNDERS], ["three groups", 3, []]];
    if (rows < 1000) kinds.push(["six groups", 6, []]);
    for (const [name, groups, confounders] of kinds) {
      const path = table(rows, 20, { groups });
      const { result: whole, early } = await runInPage(path, confounders);
      plain ||= whole;
      const adjust = confounders.flatMap((column) => ["--adjust", column]);
      const native = await secondsOnCommandLine("compare", path, "--group", "group", ...adjust);
      row([`${rows} x 20, ${name}`, whole, (whole / plain).toFixed(2), early, native]);
    }
  }
}
