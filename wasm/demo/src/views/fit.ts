import type { Dataset } from "../data/dataset";
import type { Progress } from "../training/messages";
import { confusionMatrix, decisionRegions } from "./classification";
import { palette } from "./plot";
import { fittedCurve, predictedAgainstActual } from "./regression";

/** A picture of the data and of how well a net fits them. */
export interface FitView {
  elements: Element[];
  /** Rows to predict besides the held-out ones. */
  probe: Float32Array;
  update(progress: Progress): void;
}

export function makeFitView(data: Dataset): FitView {
  const { classes, features } = data;
  if (!classes) return features.length === 1 ? fittedCurve(data) : predictedAgainstActual(data);
  return features.length === 2 && classes.length <= palette.length
    ? decisionRegions(data, classes)
    : confusionMatrix(data, classes);
}
