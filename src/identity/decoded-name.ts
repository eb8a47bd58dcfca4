import { clip } from "../support/text.js";
import { identify } from "./identify.js";
import { type LibraryKind, libraryName } from "./library-name.js";
import { functionName, parseName } from "./parse-name.js";
import { generatedPart } from "./stem.js";
import { userCodeIn } from "./user-code.js";

const LONGEST_FUNCTION = 40;
const OPERATIONS: Partial<Record<LibraryKind, string>> = {
  matmul: "gemm",
  convolution: "conv",
  attention: "attention",
};
/** What Kokkos and Thrust do with the user's code, where it is more than a loop. */
const LOOP_KIND = /Parallel(Reduce|Scan)/;

/** What a launcher of Kokkos, Thrust or CUB does when it runs none of the user's code. */
const OWN_WORK = [
  /\bView(?:Fill|Copy|ValueFunctor)\b/,
  /(?<=\b__)(?!parallel_for)[a-z_]+(?=::)/,
  /\b[A-Z]\w+(?=Agent\b)/,
  /^transform(?=_kernel)/,
];

/** Their templates start with tuning policies, which say nothing of the work. */
function parallelAlgorithm(name: string, madeWith: string): string | undefined {
  const { function: called, templateArguments } = parseName(name);
  if (called.startsWith("Device")) return called;
  const text = [called, ...templateArguments].join(" ");
  const work = OWN_WORK.map((pattern) => pattern.exec(text)?.[0]).find(Boolean);
  return work && `${/\bthrust::/.test(text) ? "Thrust" : madeWith} ${work}`;
}

/** FlashAttention's helpers have its tile too, and their own names say more. */
const HELPER = /combine|convert|dot_do_o|clear/;

const words = (...parts: unknown[]): string => parts.filter(Boolean).join(" ");

function libraryKernel(name: string, madeWith: string): string | undefined {
  const library = libraryName(name);
  if (library?.kind === "layout") return functionName(name);
  const operation = library?.kind && OPERATIONS[library.kind];
  if (!library?.tile || !operation || HELPER.test(functionName(name))) return undefined;
  const { pass, type, isComplex, math, tile, stages, layout, alignment, architecture } = library;
  // Double and complex products always load one element at a time.
  const isNarrow =
    math === "tensor" && type !== null && type !== "f64" && !isComplex && alignment !== null && alignment < 4;
  return words(
    madeWith.split(" ")[0],
    madeWith !== "FlashAttention" && operation,
    pass,
    isComplex && "complex",
    type,
    math === "simt" && math,
    tile.join("x"),
    stages && `${stages}-stage`,
    layout,
    name.includes("splitkv") && "split-KV",
    isNarrow && words(`align${alignment}`, architecture && `sm${architecture}`),
  );
}

/** What a name says, where that is more use than the name: `cuBLAS gemm bf16 256x128x64 4-stage tnt`. */
export function decodedName(name: string): string | undefined {
  const own = userCodeIn(name);
  if (own) return words(clip(own, LONGEST_FUNCTION), LOOP_KIND.exec(name)?.[1]?.toLowerCase());
  const { madeWith } = identify(name);
  if (madeWith === null) return undefined;
  const generated = madeWith === "OpenMP" ? generatedPart(name) : null;
  if (generated?.position) return `${clip(generated.stem, LONGEST_FUNCTION)}:${generated.position}`;
  return ["CUB", "Thrust", "Kokkos"].includes(madeWith)
    ? parallelAlgorithm(name, madeWith)
    : libraryKernel(name, madeWith);
}
