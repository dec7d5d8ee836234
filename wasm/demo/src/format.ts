export const count = (value: number, noun: string, plural = `${noun}s`): string =>
  `${value.toLocaleString("en")} ${value === 1 ? noun : plural}`;

export function rounded(value: number, digits = 3): string {
  const short = Number(value.toPrecision(digits));
  return short !== 0 && (Math.abs(short) < 1e-3 || Math.abs(short) >= 1e6) ? short.toExponential() : String(short);
}

export const shortened = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

export const quoted = (text: string): string => `“${shortened(text, 60)}”`;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
