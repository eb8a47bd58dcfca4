import { WHOLES, type Whole } from "../model/kernel.js";
import { byName } from "./by-name.js";
import { type Language, type Mark, markCalled, markOf } from "./makers.js";
import { isBare, type ParsedName, parseName } from "./parse-name.js";
import { isTypeName, userCodeIn } from "./user-code.js";

export type { Language };

/** Who can change the kernel: nobody edits a library's or a framework's, only the call. */
export type Origin = "own" | "library" | "framework";

/** Who made a kernel, and in what. */
export interface Authorship {
  /** `user` where nothing points to anyone else, and `unknown` where the name could be the user's or a library's. */
  maker: "user" | "library" | "compiler" | "unknown";
  /** The library, framework, compiler or language that shows in its name, such as `cuBLAS`, `XLA` or `Kokkos`. */
  madeWith: string | null;
  origin: Origin;
  language: Language;
  /** Only its name's form and its launch shape suggest the language. */
  languageGuessed: boolean;
}

/** What a capture records of a kernel besides its name. */
interface RecordedFacts {
  block?: number[] | null;
  staticShared?: number | undefined;
  /** The names of the profiled programs. */
  programs?: string[];
  /** The user's own files that its instructions come from. */
  ownFiles?: string[];
  /** What the program's other kernels were made with. */
  neighbours?: ReadonlySet<string | null>;
}

const BY_ROLE: Record<Mark["role"], Pick<Authorship, "maker" | "origin">> = {
  library: { maker: "library", origin: "library" },
  framework: { maker: "library", origin: "framework" },
  compiler: { maker: "compiler", origin: "framework" },
  directive: { maker: "compiler", origin: "own" },
  language: { maker: "user", origin: "own" },
};

/** Libraries use these too, and only a namespace or a template argument would tell. */
const SHARED_NAME = /^(?:Kernel2?|device_kernel|elementwise_kernel|reduce_kernel|flash_[fb]wd_kernel|unnamed_kernel)$/;
/** People build these from source, and change their kernels. */
const OFTEN_BUILT = ["FlashAttention", "FlashInfer", "vLLM", "DeepGEMM", "Transformer Engine", "cuDF", "ONNX Runtime"];
const LAUNCHERS = ["Kokkos", "RAJA", "CUB", "Thrust"];
/** Triton 2 added the places of the aligned arguments to a name. */
const TRITON_NAME = /^triton_|_0d1d\w*$/;
/** Other ways for a Python program to launch a kernel with a bare name. */
const OTHER_PYTHON_MAKERS = ["CuPy", "XLA", "TVM", "Warp", "Numba", "Taichi", "TensorFlow"];

/** In C++, OpenACC's name keeps its function's parameters. A number that people choose is small, or a round size. */
function looksLikeOpenAcc(called: string): boolean {
  return called.endsWith("_gpu") && Number(/_(\d{2,})_gpu$/.exec(called)?.[1]) % 16 > 0;
}

function unmarked(parsed: ParsedName): Authorship {
  const own = {
    madeWith: null,
    origin: "own",
    languageGuessed: false,
    language: isBare(parsed) ? "unknown" : "cuda",
  } as const;
  if (looksLikeOpenAcc(parsed.function))
    return { ...BY_ROLE.directive, madeWith: "OpenACC", language: "openacc", languageGuessed: true };
  // The user or any library may have chosen a CUTLASS template's arguments.
  if (parsed.scope[0] === "cutlass") return { ...own, maker: "unknown", madeWith: "CUTLASS" };
  return { ...own, maker: isBare(parsed) && SHARED_NAME.test(parsed.function) ? "unknown" : "user" };
}

const fromName = byName((name): Authorship => {
  const parsed = parseName(name);
  const mark = isTypeName(name) ? markCalled("SYCL") : markOf(parsed);
  if (!mark) return unmarked(parsed);
  const isLauncher = LAUNCHERS.includes(mark.name) && parsed.templateArguments.length > 0;
  // A launcher's kernel is the user's if it runs the user's code, and the library's if it only fills or copies.
  const role = isLauncher && !parsed.isCut ? (userCodeIn(name) ? "language" : "library") : mark.role;
  const language = mark.language ?? (role === "compiler" ? "unknown" : role === "language" ? "thrust" : "cuda");
  return { ...BY_ROLE[role], madeWith: mark.name, language, languageGuessed: false };
});

/** A Triton kernel has a bare name, one-dimensional blocks of whole warps, and only dynamic shared memory. */
function languageOfBareName(name: string, facts: RecordedFacts): Language {
  const { block, staticShared, programs = [], ownFiles: [file] = [], neighbours } = facts;
  if (file !== undefined && !file.endsWith(".py")) return "cuda";
  if (file !== undefined || TRITON_NAME.test(name)) return "triton";
  const [threads = 0, ...rest] = block ?? [];
  const isShaped = Number.isInteger(Math.log2(threads / 32)) && rest.every((size) => size === 1) && !staticShared;
  const isPython = programs.some((program) => /^(?:i?python|pt_main_thread|pytest)/i.test(program));
  if (!isPython) return programs.length > 0 ? "cuda" : "unknown";
  return isShaped && !OTHER_PYTHON_MAKERS.some((maker) => neighbours?.has(maker)) ? "triton" : "unknown";
}

/** Whether the kernel is the user's, or its source lines could show that it is. */
export function mayBeOwn(name: string): boolean {
  const { origin, madeWith } = fromName(name);
  return origin === "own" || OFTEN_BUILT.includes(madeWith ?? "");
}

export function identify(name: string, facts: RecordedFacts = {}): Authorship {
  const named = fromName(name);
  if (named.language === "openacc" && facts.ownFiles?.[0]?.endsWith(".cu"))
    return { ...BY_ROLE.language, madeWith: null, language: "cuda", languageGuessed: false };
  // Whoever has a library's source among their own files is working on that library.
  const isOwn = facts.ownFiles?.length && named.maker !== "compiler" && mayBeOwn(name);
  const whose = isOwn ? { ...named, ...BY_ROLE.language } : named;
  if (whose.language !== "unknown" || whose.madeWith !== null) return whose;
  const language = languageOfBareName(name, facts);
  return { ...whose, language, languageGuessed: language === "triton" && !isOwn && !TRITON_NAME.test(name) };
}

export function isLoopLanguage(language: Language): boolean {
  return ["openacc", "openmp", "kokkos", "raja", "thrust", "taichi"].includes(language);
}

export function wholeOf(name: string): Whole | null {
  return WHOLES.find((whole) => whole === name) ?? null;
}
