import type { NumberType } from "../gpu/chips.js";
import type { Rates } from "./rates.js";

/** A kernel's place on the roofline of the type that it mostly computes in. Rates are per second. */
export interface RooflinePoint {
  precision: NumberType;
  flops: number;
  flopsPerByte: number;
  peakFlops: number;
  peakBandwidth: number;
}

export function rooflinePoint(rates: Rates): RooflinePoint | null {
  const { arithmetic: precision, operationsPerSecond: flops, bytesPerSecond } = rates;
  const { peakOperationsPerSecond: peakFlops, peakBytesPerSecond: peakBandwidth } = rates;
  if (!precision || !flops || !bytesPerSecond || !peakFlops || !peakBandwidth) return null;
  return { precision, flops, flopsPerByte: flops / bytesPerSecond, peakFlops, peakBandwidth };
}
