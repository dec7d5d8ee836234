import { count, quoted } from "../format";
import { split, type Dataset } from "./dataset";
import { findDecimalMark, isAmbiguous, isMissing, isNumber, parseNumber, type DecimalMark } from "./numbers";
import type { Row, Table } from "./table";

/** What the columns of a table are used for. */
export interface Roles {
  header: boolean;
  inputs: number[];
  target: number;
}

const minRows = 5;
const maxClasses = 30;
// Leaves float32 room for the differences and products of standardising.
const maxMagnitude = 1e30;

export const columnNames = ({ rows }: Table, header: boolean): string[] =>
  rows[0].cells.map((cell, column) => (header && cell) || `column ${column + 1}`);

function mostly(rows: Row[], column: number, test: (cell: string) => boolean): boolean {
  const present = rows.map(({ cells }) => cells[column]).filter((cell) => !isMissing(cell));
  return 2 * present.filter(test).length >= present.length;
}

/** The columns that can be inputs, without nameless ones such as pandas' row numbers. */
export function numericColumns({ rows }: Table, header: boolean): number[] {
  const body = rows.slice(header ? 1 : 0);
  return [...rows[0].cells.keys()].filter(
    (column) => !(header && rows[0].cells[column] === "") && mostly(body, column, isNumber),
  );
}

class Column {
  constructor(
    private readonly rows: Row[],
    private readonly index: number,
    readonly name: string,
  ) {}

  /** Amounts such as 5% or $3 are not labels: they are refused as numbers. */
  hasLabels(): boolean {
    return !mostly(this.rows, this.index, (cell) => isNumber(cell) || (/\d/.test(cell) && !/\p{L}/u.test(cell)));
  }

  numbers(mark: DecimalMark | undefined): number[] {
    return this.read((cell, refuse) => {
      if (!mark && isAmbiguous(cell))
        refuse(
          `${quoted(cell)} could have decimals or thousands. Save the file with decimal points, commas between cells and no thousands separators.`,
        );
      const value = parseNumber(cell, mark ?? ".");
      if (Number.isNaN(value))
        refuse(
          `expected a number${isNumber(cell) ? ` with ${quoted(mark ?? ".")} before its decimals, like the others` : ""}, found ${quoted(cell)}.`,
        );
      if (Math.abs(value) > maxMagnitude) refuse(`expected a number within ±${maxMagnitude}, found ${quoted(cell)}.`);
      return value;
    });
  }

  labels(): string[] {
    const spellings = new Map<string, string>();
    return this.read((cell, refuse) => {
      const key = cell.toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "");
      const known = spellings.get(key) ?? cell;
      if (known !== cell) refuse(`${quoted(cell)} is ${quoted(known)} in an earlier row. Spell each class one way.`);
      if (spellings.set(key, cell).size > maxClasses)
        refuse(`found more than ${maxClasses} different labels. Choose a target with fewer, or with numbers.`);
      return cell;
    });
  }

  private read<T>(convert: (cell: string, refuse: (reason: string) => never) => T): T[] {
    return this.rows.map(({ number, cells }) => {
      const refuse = (reason: string) => {
        throw new Error(`Row ${number}, column ${quoted(this.name)}: ${reason}`);
      };
      const cell = cells[this.index];
      if (isMissing(cell)) refuse(`the value is missing${cell && ` (${quoted(cell)})`}. Fill it in or remove the row.`);
      return convert(cell, refuse);
    });
  }
}

/** A target of numbers makes a regression, and one of text a classification. */
export function toDataset(table: Table, roles: Roles): Dataset {
  const rows = table.rows.slice(roles.header ? 1 : 0);
  if (rows.length < minRows)
    throw new Error(`Found ${count(rows.length, "row")} of data; expected at least ${minRows}.`);
  if (roles.inputs.length === 0) throw new Error("There is no input: expected a column of numbers besides the target.");

  const names = columnNames(table, roles.header);
  const [target, ...inputs] = [roles.target, ...roles.inputs].map((index) => new Column(rows, index, names[index]));
  const labels = target.hasLabels() ? target.labels() : undefined;
  const classes = labels && [...new Set(labels)].sort();
  if (classes?.length === 1)
    throw new Error(`Column ${quoted(target.name)} is always ${quoted(classes[0])}; expected two or more classes.`);

  const numeric = labels ? roles.inputs : [...roles.inputs, roles.target];
  const cells = rows.flatMap((row) => numeric.map((index) => row.cells[index]));
  const onlyPoints = table.separator === "," && !cells.some((cell) => cell.includes(","));
  const mark = onlyPoints ? "." : findDecimalMark(cells);
  const x = inputs.map((column) => column.numbers(mark));
  const y = labels && classes ? labels.map((label) => classes.indexOf(label)) : target.numbers(mark);
  return split(
    { features: inputs.map(({ name }) => name), target: target.name, classes },
    y.map((value, row) => ({ x: x.map((column) => column[row]), y: value })),
  );
}
