export type DecimalMark = "." | ",";

const grammar = (mark: string, separator: string) =>
  new RegExp(
    `^[-+−]?(?=[${mark}]?\\d)(\\d*|[1-9]\\d{0,2}([${separator}'’\\s]\\d{3})+)([${mark}]\\d*)?(e[-+]?\\d+)?$`,
    "i",
  );
const grammars = { ".": grammar(".", ","), ",": grammar(",", ".") };

/** The cell's value, or NaN unless all of it is a number with this decimal mark. */
export function parseNumber(cell: string, mark: DecimalMark): number {
  if (!grammars[mark].test(cell)) return NaN;
  const ungrouped = cell.replace(mark === "." ? /[,'’\s]/g : /[.'’\s]/g, "");
  return Number(ungrouped.replace(",", ".").replace("−", "-"));
}

export const isNumber = (cell: string): boolean => grammars["."].test(cell) || grammars[","].test(cell);

export const isMissing = (cell: string): boolean => /^(|-|\?|#?n\/?a|nan|null)$/i.test(cell);

/** Whether the cell is like 1,234: a number with either mark, but not the same one. */
export const isAmbiguous = (cell: string): boolean => Math.abs(parseNumber(cell, ".") - parseNumber(cell, ",")) > 0;

/** The mark that most cells require, if any does. */
export function findDecimalMark(cells: string[]): DecimalMark | undefined {
  const votes = { ".": 0, ",": 0 };
  for (const cell of cells) {
    const withPoint = grammars["."].test(cell);
    if (withPoint !== grammars[","].test(cell)) votes[withPoint ? "." : ","]++;
  }
  if (votes["."] + votes[","] === 0) return undefined;
  return votes["."] >= votes[","] ? "." : ",";
}
