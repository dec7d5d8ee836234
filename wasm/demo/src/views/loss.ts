import { rounded } from "../format";
import { legend, linearAxis, palette, Plot, type Axis } from "./plot";

export interface LossPoint {
  step: number;
  trainLoss: number;
  heldOutLoss: number;
}

const logarithm = (loss: number) => Math.log10(Math.min(Math.max(loss, 1e-8), 1e8));

function logarithmicAxis(label: string, exponents: number[]): Axis {
  const low = Math.floor(Math.min(-1, ...exponents));
  const high = Math.max(0, ...exponents) + 0.15;
  const decades = Array.from({ length: Math.floor(high) - low + 1 }, (_, index) => low + index);
  return { label, low, high, ticks: decades.map((at) => ({ at, text: rounded(10 ** at) })) };
}

export function drawLoss(history: LossPoint[], totalSteps: number, lossName: string): Element[] {
  const curves = [
    { name: "training", losses: history.map(({ trainLoss }) => trainLoss) },
    { name: "held out", losses: history.map(({ heldOutLoss }) => heldOutLoss) },
  ];
  const yAxis = logarithmicAxis(
    lossName,
    curves.flatMap(({ losses }) => losses.map(logarithm)),
  );
  const plot = new Plot("Training and held-out loss by step", linearAxis("step", 0, totalSteps), yAxis);
  const steps = history.map(({ step }) => step);
  plot.marks.append(...curves.map(({ losses }, index) => plot.line(steps, losses.map(logarithm), palette[index])));
  const entries = curves.map(({ name, losses }, index) => ({
    text: [name, ...losses.slice(-1).map((loss) => rounded(loss))].join(" "),
    colour: palette[index],
  }));
  return [plot.element, legend(entries)];
}
