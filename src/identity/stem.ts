import { byName } from "./by-name.js";
import { demangled } from "./demangle.js";
import { identify } from "./identify.js";
import { parseName } from "./parse-name.js";

/** The part of a name that a compiler made up, and that changes when other code does. */
export interface Generated {
  kind: "line" | "hash" | "counter";
  /** The function's name without it. For a lambda, whose number is in the template arguments, the function's name. */
  stem: string;
  /** A line or a counter, which keeps its order among the kernels of one stem. Null for a hash. */
  position: number | null;
}

/** What each maker adds to a function's name. The group is the number. */
const ADDED: Record<string, [Generated["kind"], RegExp]> = {
  OpenACC: ["line", /(?:_(?=\d+_gpu)|_?\$ck_L)(\d+)(?:_gpu|_\d+)/],
  OpenMP: [
    "line",
    /^nvkernel_|^__omp_offloading_[\da-f]+_[\da-f]+_|^__xl_|(?:_F\d+L|_l|[$.]_omp_fn[$.])(\d+)(?:(?:_OL)?_\d+)?_?(?=$|_red)/g,
  ],
  Warp: ["hash", /_[\da-f]{8}(?=_cuda_kernel_)/],
  Julia: ["counter", /^julia_|_(\d+)$/g],
  Numba: ["counter", /(?:\$|_24)(\d+)$/],
  Taichi: ["counter", /_c(\d+)_\d+(?=_kernel_)/],
  Inductor: ["counter", /_(\d+)(?:_0d\w*)?$|_0d\w*$/],
  XLA: ["counter", /_(\d+)(?:_+\d+)*$/],
  TVM: ["counter", /_(\d+)(?=_kernel)/],
  nvFuser: ["counter", /_f(\d+)_c\d+_r\d+_g\d+$/],
  TensorRT: ["hash", /_0x[\da-f]+$/],
  "CuTe DSL": ["hash", /(?<=object_at_)0x[\da-f]+/g],
};
/** OpenACC in C++ keeps the function's parameters, so that it looks like CUDA, where such a number is rare. */
const UNMARKED = ADDED.OpenACC as [Generated["kind"], RegExp];
export const LAMBDA_NUMBER = /(?:\(instance |\)#)(\d+)/g;

export const generatedPart = byName((name): Generated | null => {
  const { function: called, templateArguments } = parseName(name);
  const { madeWith, origin } = identify(name);
  const [kind, pattern] = ADDED[madeWith ?? ""] ?? UNMARKED;
  let position: number | null = null;
  const stem = called.replace(pattern, (_, number: unknown) => {
    if (typeof number === "string") position = Number(number);
    return "";
  });
  if (stem !== called) return { kind, stem: parseName(stem || called).function, position };
  // A library's lambdas stay as they are, and their numbers tell its types apart.
  const text = origin === "own" ? templateArguments.join() || demangled(name) : "";
  const lambda = [...text.matchAll(LAMBDA_NUMBER)].at(-1);
  return lambda ? { kind: "counter", stem: called, position: Number(lambda[1]) } : null;
});
