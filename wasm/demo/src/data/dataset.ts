export interface Columns {
  features: string[];
  target: string;
  /** The names of the classes, or undefined for a regression. */
  classes?: string[];
}

export interface Rows {
  /** Row after row, with a number for each feature. */
  x: Float32Array;
  /** A number or a class's index for each row. */
  y: Float32Array;
}

export interface Dataset extends Columns {
  train: Rows;
  heldOut: Rows;
}

export interface Example {
  x: number[];
  y: number;
}

/** Bounds the rows that are evaluated after every few steps. */
export const maxEvaluatedRows = 2000;

/** Uniform numbers in (0, 1) from the Park-Miller generator, so that every visit shows the same data. */
export function seededRandom(): () => number {
  let state = 20240229;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

const pack = (examples: Example[]): Rows => ({
  x: new Float32Array(examples.flatMap(({ x }) => x)),
  y: new Float32Array(examples.map(({ y }) => y)),
});

/** Shuffles the examples and holds out a fifth of them, or as many as are evaluated. */
export function split(columns: Columns, examples: Example[]): Dataset {
  const random = seededRandom();
  const shuffled = examples
    .map((example) => ({ example, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ example }) => example);
  const heldOut = Math.min(Math.ceil(shuffled.length / 5), maxEvaluatedRows);
  return { ...columns, train: pack(shuffled.slice(heldOut)), heldOut: pack(shuffled.slice(0, heldOut)) };
}

export function firstRows({ x, y }: Rows, limit: number): Rows {
  return { x: x.slice(0, (x.length / y.length) * limit), y: y.slice(0, limit) };
}

export const columnOf = (values: Float32Array, column: number, width: number): Float32Array =>
  Float32Array.from({ length: values.length / width }, (_, row) => values[row * width + column]);

/** The most probable class of each row. */
export function likeliest(probabilities: Float32Array, classes: number): number[] {
  return Array.from({ length: probabilities.length / classes }, (_, index) => {
    const row = probabilities.subarray(index * classes, (index + 1) * classes);
    return row.indexOf(Math.max(...row));
  });
}
