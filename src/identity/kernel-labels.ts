import { distinct, groupBy } from "../support/collections.js";
import { clip } from "../support/text.js";
import { identify } from "./identify.js";
import { type LibraryKind, libraryName } from "./library-name.js";
import { functionName, parseName, withoutScopes } from "./parse-name.js";
import { shortNames } from "./short-names.js";
import { generatedPart } from "./stem.js";
import { userCodeIn, userScopeIn } from "./user-code.js";

const OPERATIONS: Partial<Record<LibraryKind, string>> = {
  matmul: "gemm",
  convolution: "conv",
  attention: "attention",
};
/** What Kokkos and Thrust do with the user's code, where it is more than a loop. */
const PATTERN = /Parallel(Reduce|Scan)/;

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

/** What a name says, where that is more use than the name: `cuBLAS gemm bf16 256x128x64 4-stage tnt`. */
function decoded(name: string): string | undefined {
  const { madeWith } = identify(name);
  const own = userCodeIn(name);
  if (own) return [clip(own, 40), PATTERN.exec(name)?.[1]?.toLowerCase()].filter(Boolean).join(" ");
  const generated = generatedPart(name);
  if (madeWith === "OpenMP" && generated?.position) return `${clip(generated.stem, 40)}:${generated.position}`;
  if (madeWith === "CUB" || madeWith === "Thrust" || madeWith === "Kokkos") return parallelAlgorithm(name, madeWith);
  const library = libraryName(name);
  const operation = library?.kind && OPERATIONS[library.kind];
  // FlashAttention's helpers have its tile too, and their own names say more.
  const isMain = !/combine|convert|dot_do_o|clear/.test(functionName(name));
  if (library?.kind === "layout") return functionName(name);
  if (!library?.tile || !operation || !isMain) return undefined;
  const { pass, type, math, tile, stages, layout, alignment, architecture } = library;
  // Double and complex products always load one element at a time.
  const isNarrow = math === "tensor" && type !== null && type !== "f64" && alignment !== null && alignment < 4;
  return [
    ...[
      madeWith?.split(" ")[0],
      madeWith !== "FlashAttention" && operation,
      pass,
      type,
      math === "simt" && math,
      tile.join("x"),
    ],
    ...[
      stages && `${stages}-stage`,
      layout,
      /splitkv/.test(name) && "split-KV",
      isNarrow && `align${alignment}`,
      isNarrow && architecture && `sm${architecture}`,
    ],
  ]
    .filter(Boolean)
    .join(" ");
}

/** The first words of a name that each set it apart from further rivals. */
function tellingWords(name: string, rivals: string[]): string[] {
  const wordsOf = (text: string): string[] => {
    const { function: called, templateArguments } = parseName(text);
    return withoutScopes(`${called} ${templateArguments}`).match(/split_k|[A-Za-z\d]+/g) ?? [];
  };
  let others = rivals.slice(0, 20).map(wordsOf);
  const telling = wordsOf(name).filter((word) => {
    const before = others.length;
    others = others.filter((other) => other.includes(word));
    return others.length < before;
  });
  return telling.slice(0, 3);
}

/** A kernel's two short names. Both are distinct among the names that were given. */
export interface ShortName {
  /** What pages call it. */
  label: string;
  /** Made of the name's own words alone, so that citations outlast a better decoding. */
  literal: string;
}

export function kernelLabels(names: string[]): Map<string, ShortName> {
  const entries = [...shortNames(names)].map(([name, literal]) => {
    const label = decoded(name);
    return { name, literal, label: label ?? literal, isDecoded: label !== undefined };
  });
  const clashes = () => [...groupBy(entries, ({ label }) => label).values()].filter(({ length }) => length > 1);
  for (const group of clashes()) {
    const scopes = group.map(({ name }) => userScopeIn(name));
    if (distinct(scopes).length < 2) continue;
    for (const [at, entry] of group.entries()) if (scopes[at]) entry.label = `${scopes[at]}::${entry.label}`;
  }
  for (const group of clashes()) {
    const rivals = group.map(({ name }) => name);
    const areLambdas = distinct(rivals.map((name) => generatedPart(name)?.position)).length > 1;
    for (const entry of group.filter(({ isDecoded }) => isDecoded)) {
      const lambda = areLambdas && userCodeIn(entry.name) && generatedPart(entry.name)?.position;
      entry.label = [entry.label, ...(lambda ? [`lambda ${lambda}`] : tellingWords(entry.name, rivals))].join(" ");
    }
  }
  for (const group of clashes()) for (const [at, entry] of group.entries()) entry.label += ` (${at + 1})`;
  return new Map(entries.map(({ name, label, literal }) => [name, { label, literal }]));
}
