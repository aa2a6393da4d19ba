// How the reports write figures and tables.

/** @type {(unit: string, scale: number, digits: number) => (value: number) => string} */
export const format = (unit, scale, digits) => (value) =>
  Number.isFinite(value) ? (value / scale).toLocaleString("en", { maximumFractionDigits: digits }) + unit : "";
export const [ms, kB, MB] = [format(" ms", 1, 0), format(" kB", 1e3, 0), format(" MB", 1e6, 1)];
export const [times, whole] = [format("×", 1, 2), format("", 1, 0)];
/** @param {boolean} isMet */
export const verdict = (isMet) => (isMet ? "met" : "**missed**");

/** @type {(heading: string, columns: string[], rows: string[][]) => string} */
export function table(heading, columns, rows) {
  const lines = [columns, columns.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  return rows.length ? `## ${heading}\n\n${lines.join("\n")}` : "";
}
