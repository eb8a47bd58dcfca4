import { byName } from "./by-name.js";
import { identify } from "./identify.js";
import { parseName } from "./parse-name.js";

export type LibraryKind =
  | "matmul"
  | "matvec"
  | "convolution"
  | "attention"
  | "layout"
  | "fft"
  | "sparse"
  | "collective"
  | "sort"
  | "scan"
  | "reduction"
  | "normalisation"
  | "softmax"
  | "fill"
  | "copy"
  | "elementwise";

export type OperandType = "f64" | "f32" | "tf32" | "f16" | "bf16" | "f8" | "f4" | "i8";

/** What a library's or a compiler's name for a kernel says. Null is what it does not say. */
export interface LibraryName {
  kind: LibraryKind | null;
  /** The type that is multiplied, in a matrix kernel. */
  type: OperandType | null;
  isComplex: boolean;
  /** M, N and, where given, K. */
  tile: number[] | null;
  stages: number | null;
  /** The compute capability that it was written for, times ten: 80 for Ampere. */
  architecture: number | null;
  /** How many elements it loads at once. */
  alignment: number | null;
  math: "tensor" | "simt" | null;
  pass: "fprop" | "bprop" | "dgrad" | "wgrad" | null;
  /** Which operands are transposed, as in `tn`, or a convolution's `nchw` or `nhwc`. */
  layout: string | null;
}

/** NCCL's, its ports' and NVSHMEM's, and those that PyTorch and inference servers bring themselves. */
const COLLECTIVE =
  /^(?:nccl|rccl|msccl|nvshmem)|cross_device_reduce|^multimem_|(?:one|two)_?shot_?all_?reduce|allreduce_(?:fusion|prototype)|\b(?:deep_ep|mscclpp)\b/i;

/** Its time is spent on, or waiting for, other GPUs. */
export const isCollective = byName((name): boolean => {
  const { scope, function: called } = parseName(name);
  return COLLECTIVE.test([called, ...scope].join(" "));
});

/** The first that matches holds. */
const KINDS: [LibraryKind, RegExp][] = [
  ["collective", COLLECTIVE],
  ["layout", /nchwToNhwc|nhwcToNchw|nhwcAddPadding|Reformat|tensorTransform/],
  ["reduction", /splitKreduce/],
  ["attention", /sdpa|fmha|flash_?(?:fwd|bwd|attn)|attention|KVCacheKernel/i],
  ["convolution", /fprop|[dw]grad|convol|conv\dd|conv_depthwise|winograd|[\ds]cudnn_/i],
  ["sparse", /cusparse|csr(?:mv|mm)|spmv/i],
  ["matvec", /gemv/],
  ["matmul", /gemm|^nvjet|^bmm_|^triton_(?:tem_\w*mm|b?mm$)/i],
  ["fft", /fft|^[sd]p(?:Radix|Vector)/],
  ["sort", /sort/i],
  ["scan", /scan/i],
  ["normalisation", /(?:layer|batch|group|rms)_?norm|^bn_[fb]w|GammaBeta|RowwiseMoments/i],
  ["softmax", /softmax/i],
  ["reduction", /reduce|^triton_(?:red|per)_/i],
  ["fill", /FillFunctor|ViewFill|__fill|uninitialized_fill/],
  ["copy", /direct_copy|_copy_kernel|BatchedCopy|ViewCopy|^cupy_copy/],
  ["elementwise", /elementwise|multi_tensor_apply|^triton_poi_|^loop_\w+_fusion/],
];
const MATRIX_KINDS: (LibraryKind | null)[] = ["matmul", "convolution", "attention"];

/** Narrow types first, since a name also gives its wider accumulator. nvjet spells each operand as one letter. */
const TYPES: [OperandType, RegExp][] = [
  ["f4", /e2m1|_f4_/],
  ["f8", /e4m3|e5m2|_fp?8_|^nvjet_(?:sm\d+_)?[qr]/],
  ["i8", /_(?:i8|s8|int8)(?!\d)|_i\d+(?:x\d+x\d+)?gemm|_igemm/],
  ["bf16", /bf16|bfloat16|^nvjet_(?:sm\d+_)?t/],
  ["f16", /fp?16|half_t|_h\d*(?:gemm|cudnn)|^nvjet_(?:sm\d+_)?h/],
  ["tf32", /tf32|tfloat32|_s\d+(?:x\d+x\d+)?(?:gemm|fprop|[dw]grad|cudnn)/],
  ["f64", /f64|(?:^|_)[dz]\d*gemm|\bdouble\b/],
  ["f32", /f32|[sc]\d*gemm|_scudnn/],
];
const COMPLEX = /(?:^|_)g?[cz]\d*(?:gemm|herk|syrk)|_cf(?:32|64)|complex|\b(?:float|double)2\b/i;
const TYPE_BYTES: Record<OperandType, number> = { f64: 8, f32: 4, tf32: 4, f16: 2, bf16: 2, f8: 1, i8: 1, f4: 0.5 };
const GENERATIONS: Record<string, number> = {
  maxwell: 50,
  pascal: 60,
  volta: 70,
  turing: 75,
  ampere: 80,
  ada: 89,
  hopper: 90,
};
const SIMT = /simt|_ffma|_dfma|(?:^|_)[shidcz]gemm|_[sh]cudnn|^gemm(?:k1|SN)|^[dw]grad(?:2d)?_(?:alg\d|engine)/i;
const TENSOR =
  /tensorop|_tensor\d|wmma|gmma|warpgroupsize|^nvjet|_[shdi]\d{3,}(?:gemm|cudnn)|flash|fmha_cutlass[FB]_(?:b?f16|f32_\w+_sm[89])/i;
/** FlashAttention 2, which is written for Ampere, gives its head dimension and then its tile. */
const FLASH_2 = /Flash_[fb]wd_kernel_traits<\d+, (\d+), (\d+)/;
/** CUTLASS's templates give the block's tile before any smaller one, but for the cluster's few blocks. */
const TEMPLATE_TILE =
  /GemmShape<(\d+), (\d+), (\d+)>|tuple<(?:cute::)?C<(\d{2,3})>, (?:cute::)?C<(\d+)>, (?:cute::)?C<(\d+)> ?>/;
const PASSES: Record<string, LibraryName["pass"]> = {
  fwd: "fprop",
  cutlassf: "fprop",
  bwd: "bprop",
  cutlassb: "bprop",
};

const numberIn = (text: string, pattern: RegExp): number | null => Number(pattern.exec(text)?.[1]) || null;

function tileAndStages(text: string): Pick<LibraryName, "tile" | "stages"> {
  const traits = FLASH_2.exec(text) ?? TEMPLATE_TILE.exec(text)?.filter(Boolean);
  const [, m, n, k] = traits ?? /(?:tilesize|_t?)(\d{2,3}|8)x(\d{2,3}|8)(?:x(\d+))?(?=_|\b)/.exec(text) ?? [];
  // CUTLASS 2, nvjet and older cuBLAS follow the tile with its depth and the stages, as in `128x256_32x3`.
  const [, depth, stages] = k ? [] : (/(?:\dx\d+|stages)_(\d+)x(\d{1,2})_/.exec(text) ?? []);
  return {
    tile: m ? [m, n, k ?? depth].filter(Boolean).map(Number) : null,
    stages: Number(stages) || numberIn(text, /(?:_stage|MainloopSm\w+<)(\d+)/),
  };
}

function matrixFacts(text: string): Omit<LibraryName, "kind"> {
  // cuDNN's generated kernels say `f16` for both 16-bit types.
  const typed = text.startsWith("cudnn_generated") ? text.replace("_f16_", "_") : text;
  const type = TYPES.find(([, pattern]) => pattern.test(typed))?.[0] ?? null;
  const alignedBytes = numberIn(text, /_aligna(\d+)/);
  const pass = /fprop|bprop|[dw]grad|fwd|bwd|cutlass[FB]/i.exec(text)?.[0].toLowerCase();
  return {
    type,
    isComplex: COMPLEX.test(text),
    ...tileAndStages(text),
    architecture:
      numberIn(text, /(?:(?:\b|_)sm|cutlass_)(\d{2,3})/i) ??
      GENERATIONS[text.split("_", 1)[0] ?? ""] ??
      (FLASH_2.test(text) ? 80 : null),
    alignment: alignedBytes && type ? alignedBytes / TYPE_BYTES[type] : numberIn(text, /_align(\d+)/),
    math: TENSOR.test(text) ? "tensor" : SIMT.test(text) ? "simt" : null,
    pass: pass ? (PASSES[pass] ?? (pass as LibraryName["pass"])) : null,
    layout: /_(nchw|nhwc|[nt]{2,3}(?=_|\b))/i.exec(text)?.[1]?.toLowerCase() ?? null,
  };
}

/** Null for the user's own kernels, whose names promise nothing. */
export const libraryName = byName((name): LibraryName | null => {
  const { origin, madeWith } = identify(name);
  if (origin === "own" && madeWith !== "CUTLASS") return null;
  const { scope, function: called, templateArguments } = parseName(name);
  const whole = [called, ...scope, ...templateArguments].join(" ");
  // A function that only launches its argument says nothing itself, and the arguments of others may mislead.
  const isLauncher = /^(?:kernel\d?|device_kernel|_kernel_agent|cuda_parallel_\w+)$|elementwise/i.test(called);
  const kind = KINDS.find(([, pattern]) => pattern.test(isLauncher ? whole : `${called} ${scope}`))?.[0] ?? null;
  return { kind, ...matrixFacts(MATRIX_KINDS.includes(kind) ? whole : "") };
});

export type PassFamily = "pointwise" | "foreach";

/** Which of PyTorch's families of single passes over the data has this name, if any. */
export function passFamily(name: string): PassFamily | null {
  if (/multi_tensor_apply_kernel/.test(name)) return "foreach";
  return /elementwise_kernel|fused_dropout_kernel/.test(name) ? "pointwise" : null;
}
