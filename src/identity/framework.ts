import { distinct, present } from "../support/collections.js";
import type { Authorship } from "./identify.js";

/** Whose switches a program sets to change a call. */
export type Framework = "PyTorch" | "XLA" | "TensorFlow" | "CuPy";

const FRAMEWORKS: Record<string, Framework> = {
  PyTorch: "PyTorch",
  "PyTorch attention": "PyTorch",
  Inductor: "PyTorch",
  nvFuser: "PyTorch",
  XLA: "XLA",
  TensorFlow: "TensorFlow",
  CuPy: "CuPy",
};

/** The kernel's own framework. A library's kernel has that of the program's other kernels, if they show just one. */
export function frameworkOf(
  { madeWith, origin }: Authorship,
  neighbours: Iterable<string | null> = [],
): Framework | null {
  const own = FRAMEWORKS[madeWith ?? ""];
  if (own || origin !== "library") return own ?? null;
  const [only = null, rival] = distinct(present([...neighbours].map((maker) => FRAMEWORKS[maker ?? ""])));
  return rival ? null : only;
}
