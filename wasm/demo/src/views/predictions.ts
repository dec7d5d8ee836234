import { likeliest, type Dataset } from "../data/dataset";
import { rounded, shortened } from "../format";
import { html } from "./dom";

const shownRows = 6;

/** Some held-out rows with the net's outputs, in enough digits to test the downloaded file against. */
export function drawPredictions(
  { features, target, classes, heldOut }: Dataset,
  predictions: Float32Array,
): HTMLElement {
  const outputs = classes?.map((name) => `P(${name})`) ?? [`predicted ${target}`];
  const numbers = (values: Float32Array, row: number, width: number, kind: string) =>
    Array.from(values.subarray(row * width, (row + 1) * width), (value) =>
      html("td", { class: kind }, rounded(value, 7)),
    );
  const rows = Array.from(heldOut.y.subarray(0, shownRows), (actual, row) =>
    html(
      "tr",
      {},
      ...numbers(heldOut.x, row, features.length, "input"),
      html("td", {}, classes ? shortened(classes[actual], 60) : rounded(actual, 7)),
      ...numbers(predictions, row, outputs.length, "predicted"),
    ),
  );
  const names = [...features, target, ...outputs].map((name) => html("th", { scope: "col" }, shortened(name, 60)));
  return html("table", {}, html("thead", {}, html("tr", {}, ...names)), html("tbody", {}, ...rows));
}

export function describeScore({ classes, heldOut: { y } }: Dataset, predictions: Float32Array): string {
  if (classes) {
    const correct = likeliest(predictions, classes.length).filter((label, row) => label === y[row]).length;
    return `${((100 * correct) / y.length).toFixed(1)}% of held-out rows right`;
  }
  const squares = y.reduce((sum, actual, row) => sum + (predictions[row] - actual) ** 2, 0);
  return `held-out RMS error ${rounded(Math.sqrt(squares / y.length))}`;
}
