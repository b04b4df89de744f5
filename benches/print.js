// @ts-check
// Markdown tables.

/** @param {string} title @param {string[]} columns */
export function header(title, columns) {
  console.log(`\n### ${title}\n\n| ${columns.join(" | ")} |\n|${"---|".repeat(columns.length)}`);
}

/** Numbers get two or three significant digits. @param {(string | number)[]} cells */
export function row(cells) {
  console.log(`| ${cells.map((cell) => (typeof cell === "number" ? rounded(cell) : cell)).join(" | ")} |`);
}

/** @param {number} value */
export function rounded(value) {
  return value.toLocaleString("en", { maximumSignificantDigits: value < 10 ? 2 : 3 });
}

/** @param {number[]} values */
export function median(values) {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}
