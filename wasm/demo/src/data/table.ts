import Papa from "papaparse";
import { count } from "../format";
import { isMissing, isNumber } from "./numbers";

export interface Row {
  /** Counted from 1 with the blank rows, as a spreadsheet shows it. */
  number: number;
  cells: string[];
}

/** Cells of text in rows of equal length. The first row may be a header. */
export interface Table {
  rows: Row[];
  separator: string;
  /** How many lines of text above the table were passed over. */
  titles: number;
}

const maxColumns = 1000;

function decode(bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
  const unreadable = text.search(/[\0\ufffd]/);
  if (unreadable < 0) return text;
  const line = text.slice(0, unreadable).split("\n").length;
  throw new Error(`Line ${line} is not UTF-8 text, nor UTF-16 with a byte-order mark. Save the file as “CSV UTF-8”.`);
}

/** The separator that cuts the most rows alike. Papa's own guess is misled by decimal commas. */
function findSeparator(text: string): string {
  const agreement = (delimiter: string) => {
    const { data } = Papa.parse<string[]>(text, { delimiter, newline: "\n", preview: 100 });
    const widths = data.map((cells) => cells.length).filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
  };
  const separators = ["\t", ";", "|", ","];
  const scores = separators.map(agreement);
  return separators[scores.indexOf(Math.max(...scores))];
}

function parseRows(text: string, delimiter: string): Row[] {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
  if (errors.length > 0)
    throw new Error(`Row ${(errors[0].row ?? 0) + 1} has a quote that is not closed where its cell ends.`);
  // Papa leaves the quotes on a cell that has spaces before them.
  const clean = (cell: string) =>
    cell
      .replace(/^\s+"(.*)"$/, "$1")
      .trim()
      .normalize();
  return data
    .map((cells, index) => ({ number: index + 1, cells: cells.map(clean) }))
    .filter(({ cells }) => cells.some((cell) => cell !== ""));
}

const isTitle = ({ cells }: Row) => !isNumber(cells[0]) && cells.slice(1).every((cell) => cell === "");

export function readTable(bytes: Uint8Array): Table {
  const text = decode(bytes);
  const separator = findSeparator(text);
  const all = parseRows(text, separator);
  if (all.length === 0) throw new Error("The file is empty.");
  const titles = all.findIndex((row) => !isTitle(row));
  const rows = all.slice(titles);

  const width = rows[0].cells.length;
  if (titles < 0 || width < 2)
    throw new Error("Found one column; expected two or more, separated by commas, semicolons or tabs.");
  if (width > maxColumns) throw new Error(`Found ${count(width, "column")}; this page takes at most ${maxColumns}.`);
  const ragged = rows.find(({ cells }) => cells.length < width || cells.slice(width).some((cell) => cell !== ""));
  if (ragged)
    throw new Error(
      `Row ${ragged.number} has ${count(ragged.cells.length, "cell")}, but row ${rows[0].number} has ${width}.`,
    );

  const used = rows[0].cells.map((_, column) => rows.some(({ cells }) => cells[column] !== ""));
  for (const row of rows) row.cells = row.cells.filter((_, column) => used[column]);
  return { rows, separator, titles };
}

/** Whether the first row has a word above a number, or no number at all. */
export function seemsToHaveHeader({ rows }: Table): boolean {
  const isWord = (cell: string) => !isNumber(cell) && !isMissing(cell);
  const [first, second = first] = rows;
  return (
    !first.cells.some(isNumber) || first.cells.some((cell, column) => isWord(cell) && isNumber(second.cells[column]))
  );
}
