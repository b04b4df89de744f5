// @ts-check
// R and Python, as Debian packages them.

import { execFileSync } from "node:child_process";

const PYTHON = process.env.PYTHON ?? "/usr/bin/python3";

/** @param {string} program @param {string[]} args */
export const r = (program, ...args) => execFileSync("Rscript", ["-e", program, ...args], { encoding: "utf8" });

/** @param {string} program @param {string[]} args */
export const python = (program, ...args) => execFileSync(PYTHON, ["-c", program, ...args], { encoding: "utf8" });

/** The seconds that R takes for `timed`, after `before`. @param {string} before @param {string} timed */
export const secondsInR = (before, timed) => Number(r(`set.seed(1); ${before}; cat(system.time({${timed}})[3])`));

export function versions() {
  const inR = r('for (p in c("ranger", "randomForest", "glmnet")) cat(p, " ", format(packageVersion(p)), "; ", sep = "")');
  return `${inR}scikit-learn ${python("import sklearn; print(sklearn.__version__)").trim()}`;
}
