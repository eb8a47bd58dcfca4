import type { DiagnosedKernel } from "../../diagnose/diagnosed-kernel.js";
import { rateFigures } from "../../diagnose/rates.js";
import type { Figure } from "../../model/figure.js";

/** A kernel's rates, ready to print. */
export interface Speed {
  operations: Figure;
  peakOperations: Figure;
  bytes: Figure;
  /** Which of the two is large enough for a sentence. */
  tellsOperations: boolean;
  tellsBytes: boolean;
  /** The class has not already given the tensor pipe's load. */
  tellsPipe: boolean;
}

/** Under this percent of its peak, a rate says nothing about the kernel's limit. */
const LEAST_TOLD = 20;

export function speedOf({ rates, matrix, causes, unit }: DiagnosedKernel): Speed {
  const { operationRate: operations, peakOperationRate: peakOperations, byteRate: bytes } = rateFigures(rates);
  const isProduct = matrix !== null || causes.some(({ id }) => id === "tensor-cores");
  return {
    operations,
    peakOperations,
    bytes,
    tellsOperations: operations.value !== null && (isProduct || (rates.operationsPercent ?? 0) >= LEAST_TOLD),
    tellsPipe: Boolean(matrix?.tensorPercent) && unit !== "tensor",
    tellsBytes: (rates.bytesPercent ?? 0) >= (isProduct ? 2 : 1) * LEAST_TOLD,
  };
}
