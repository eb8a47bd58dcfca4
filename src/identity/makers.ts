import { isBare, type ParsedName } from "./parse-name.js";

/** What the kernel is written in, which decides the words of the advice. */
export type Language =
  | "cuda"
  | "triton"
  | "cute-dsl"
  | "openacc"
  | "openmp"
  | "kokkos"
  | "raja"
  | "sycl"
  | "thrust"
  | "numba"
  | "warp"
  | "julia"
  | "taichi"
  | "unknown";

/** How one library, framework, compiler or language shows in a name. */
export interface Mark {
  name: string;
  /**
   * - `library`: tuned kernels, of which only the call can change.
   * - `framework`: general kernels behind a tensor operation.
   * - `compiler`: generated from tensor operations.
   * - `directive`: generated from the user's loop.
   * - `language`: the user's own kernel.
   */
  role: "library" | "framework" | "compiler" | "directive" | "language";
  language?: Language;
  /** Namespaces of its own. ncu prints only the outermost or the innermost of a kernel's. */
  scope?: RegExp;
  /** Functions of its own, in any namespace. */
  function?: RegExp;
  /** Names of its own that have no namespace, template or parameters. */
  bare?: RegExp;
  /** Types that only its own kernels take, in template arguments or parameters. */
  types?: RegExp;
}

const ARCHITECTURE = "(?:maxwell|pascal|volta|turing|ampere|ada|hopper|blackwell)";

/** The first that matches holds, so a library stands before those that it is built on. */
const MARKS: Mark[] = [
  {
    name: "TensorRT",
    role: "library",
    scope: /^(?:nvinfer1|genericReformat|cuInt8|tensorrt_llm|cask_trt)$/,
    bare: /^trt_\w+_\d+x\d+|^sm\d+_xmma_\w+_trt$|^__myl_|^generatedNativePointwise$|^(?:bmm|gemm)_\w+_t\d+x\d+x\d+\w*_sm\d+[af]?$|^fmhaSm\d+[af]?Kernel_|^fmha_v2_\w+_sm\d+_kernel/,
    types: /\bmoe::dev::/,
  },
  {
    name: "cuDNN",
    role: "library",
    scope: /^(?:cudnn|cudnn_\w+|\w+_cudnn|engines_precompiled)$/,
    function:
      /^(?:implicit_convolve(?:Nd)?_[sd]gemm|(?:precomputed|explicit)_convolve_[sd]gemm|[dw]grad(?:2d)?_(?:alg\d\w*_)?engine\w*|bn_[fb]w_\w+_1C11\w*|n(?:chwToNhwc|hwcToNchw|hwcAddPadding)Kernel|winograd(?:Forward|Wgrad)\w+\dx\d|fft2d_[rc]2[rc]_\d+x\d+|convolve_common_engine_\w+)$/,
    bare: new RegExp(
      `^_?cudnn_(?:generated|infer|train)_|_cudnn$|^(?:_5x_cudnn_)?${ARCHITECTURE}_\\w*cudnn_|^sm\\d+_xmma_(?:fprop|[dw]grad)_`,
    ),
  },
  {
    name: "cuBLAS",
    role: "library",
    scope: /^(?:cublas|cublasLt|gemvx)$/,
    function:
      /^(?:gemv2[TN]_kernel\w*|gemvNSP_kernel|gemmk1_kernel|gemmSN_\w+_kernel\w*|splitKreduce_kernel|\w+_kernel_(?:val|ref)|magma_[sdcz]gemmEx_kernel|[sd]gemm_largek_lds64)$/,
    bare: new RegExp(
      `^nvjet_|^sm\\d+_xmma_|^(?:${ARCHITECTURE}_\\w*gemm\\w*|[sdcz]gemm_sm\\d+_ldg\\w*)_\\d+x\\d+|^sgemm_\\d+x\\d+x\\d+_[NT]{2}(?:_vec)?$`,
    ),
    types: /\bcublas(?:Gem[vm]|Dot|Nrm2|Asum|Axpy|Scal|Trs[vm]|Iamax|Copy|Transpose)\w*Params\w*\b|\bcublasGemvTensor/,
  },
  { name: "cuSPARSE", role: "library", scope: /^cusparse(?:Lt)?$/, types: /\bcusparse::/ },
  {
    name: "cuSOLVER",
    role: "library",
    scope: /^cusolver\w*$/,
    function: /^(?:getrf|potrf|geqr[2f]|sytrd\d?)_(?:pivot|wo_pivot|cta|alg\d|gmem|smem)\w*$/,
  },
  {
    name: "cuFFT",
    role: "library",
    scope: /^(?:cufft|[sd]pRadix\w+|[sd]pVector\w+)$/,
    function: /^[sd]p(?:Radix|Vector)\d{4}\w*$/,
    types: /\bkernel_arguments_t<|\bfftAxii_t\b/,
    bare: /^(?:regular|vector)_fft(?:_[rc]2[rc]|_factor)?$/,
  },
  { name: "cuRAND", role: "library", function: /^(?:gen_sequenced|generate_seed_pseudo)\w*$/ },
  { name: "cuTENSOR", role: "library", scope: /^cutensor\w*$/ },
  { name: "NCCL", role: "library", function: /^nccl(?:(?:Sym\w*)?(?:Dev)?Kernel_|\w+Kernel_)/ },
  { name: "NVSHMEM", role: "library", function: /^nvshmemi_/ },
  {
    name: "PyTorch attention",
    role: "library",
    scope: /^(?:pytorch_flash|PyTorchMemEffAttention)$/,
    function: /^fmha_cutlass[FB]_/,
  },
  {
    name: "FlashAttention",
    role: "library",
    types: /\bFlash_(?:fwd|bwd)_(?:params|kernel_traits)\b|\bFlashAttn(?:Fwd|Bwd)\w*</,
    bare: /^flash_(?:fwd|bwd)_(?:splitkv_|splitkv_combine_|dq_dk_dv_loop_\w+|dot_do_o_|convert_dq_)kernel$/,
  },
  { name: "FlashInfer", role: "library", scope: /^flashinfer$/ },
  { name: "vLLM", role: "library", scope: /^(?:vllm|marlin|marlin_moe\w*|machete)$/ },
  { name: "DeepGEMM", role: "library", scope: /^deep_gemm$/ },
  { name: "Transformer Engine", role: "library", scope: /^transformer_engine$/ },
  {
    name: "CUTLASS",
    role: "library",
    bare: /^cutlass(?:3x_sm|_)\d+_/,
    types: /^cutlass(?:3x_sm\d+|_\d+|_tensorop|_simt)_\w+/,
  },
  {
    name: "CUB",
    role: "library",
    scope: /^(?:cub|CUB_\w+|at_cuda_detail)$/,
    function:
      /^Device(?:(?:Segmented)?(?:RadixSort|Reduce|Sort)|Scan|Select|Compact|MergeSort|Histogram|Rle|UniqueByKey|ThreeWayPartition|AdjacentDifference|Spmv)\w*Kernel\w*$/,
  },
  { name: "Thrust", role: "library", scope: /^(?:thrust|THRUST_\w+|cuda_cub)$/, function: /^_kernel_agent$/ },
  {
    name: "PyTorch",
    role: "framework",
    scope: /^(?:at|c10|caffe2|native|sbtopk|mbtopk)$/,
    function:
      /^(?:(?:vectorized|unrolled|index|_scatter_gather)_elementwise_kernel|elementwise_kernel_with_index|softmax_warp_(?:for|back)ward|cunn_\w+|CatArrayBatchedCopy\w*|unpack_cudnn)$/,
    types: /\bTensorIterator(?:Base)?\b/,
  },
  {
    // These are in an unnamed namespace, which is all that ncu may print of theirs.
    name: "PyTorch",
    role: "framework",
    function:
      /^(?:indexing_backward_kernel\w*|indexSelect(?:Small|Large)Index|vectorized_(?:layer_norm|gather)_kernel|layer_norm_grad_input_kernel\w*|GammaBetaBackward\w*Kernel\w*|RowwiseMomentsCUDAKernel|distribution_elementwise_grid_stride_kernel|nll_loss_(?:for|back)ward_\w+_cuda_kernel\w*|fused_dropout_kernel_vec|(?:multimem|(?:one|two)_shot)_all_(?:reduce|gather)_kernel\w*|(?:nms|roi_(?:align|pool)_(?:for|back)ward)_kernel_impl)$/,
  },
  {
    name: "TensorFlow",
    role: "framework",
    scope: /^tensorflow$/,
    function: /^EigenMetaKernel$/,
    bare: /_GPU_DT_[A-Z]\w+_kernel$/,
  },
  { name: "ONNX Runtime", role: "framework", scope: /^onnxruntime$/ },
  { name: "cuDF", role: "framework", scope: /^cudf$/ },
  { name: "CuPy", role: "framework", bare: /^cupyx?_/ },
  {
    name: "Inductor",
    role: "compiler",
    language: "triton",
    bare: /^triton_(?:(?:poi|red|per|tem|for|spl|unk)_(?:fused|\d)|(?:_\d\w*)?$|b?mm$)/,
  },
  {
    name: "XLA",
    role: "compiler",
    scope: /^(?:xla|stream_executor)$/,
    bare: /^(?:(?:loop|input)_\w+_fusion|(?:copy_)?fusion|gemm_fusion(?:_dot\w*)?|triton_(?:gemm_dot|softmax(?=_\d))|wrapped_(?:add|multiply|subtract|divide|transpose|convert|broadcast|slice|concatenate|compare|select|iota|reduce|gather|scatter|copy))(?:_+\d+)*$/,
  },
  { name: "nvFuser", role: "compiler", scope: /^CudaCodeGen$/, function: /^nvfuser_\w+_f\d+_/ },
  { name: "TVM", role: "compiler", bare: /^tvmgen_/ },
  {
    name: "OpenACC",
    role: "directive",
    language: "openacc",
    // In C++ the name keeps its function's parameters, and only a static function's file or a reduction marks it.
    function: /^_\d+\w+_c(?:pp|c|xx)?_\w+_\d+_gpu$|_\d+_gpu__red$/,
    bare: /_\d+_gpu(?:__?red)?$|\$ck_L\d+_/,
  },
  {
    name: "OpenMP",
    role: "directive",
    language: "openmp",
    function: /^nvkernel_\w+_F\d+L\d+|^__omp_offloading_|^__xl_\w+_OL_|[$.]_omp_fn[$.]\d/,
  },
  {
    name: "Kokkos",
    role: "language",
    language: "kokkos",
    scope: /^Kokkos$/,
    function: /^cuda_parallel_launch_\w+_memory$/,
  },
  { name: "RAJA", role: "language", language: "raja", scope: /^RAJA$/, function: /^foralln?p?_cuda_kernel$/ },
  {
    name: "SYCL",
    role: "language",
    language: "sycl",
    scope: /^_?_?(?:hip|acpp_)?sycl$/,
    function: /^__(?:hipsycl|acpp)_kernel/,
  },
  {
    name: "Numba",
    role: "language",
    language: "numba",
    scope: /^(?:cudapy|__main__)$/,
    types: /\bArray<[^<>]*, (?:mutable|readonly), (?:un)?aligned>/,
  },
  { name: "Warp", role: "language", language: "warp", function: /_cuda_kernel_(?:for|back)ward$/ },
  {
    name: "Julia",
    role: "language",
    language: "julia",
    types: /\b(?:CuDeviceArray|CuKernelContext|CompilerMetadata)\b/,
    bare: /^julia_\w+_\d+$/,
  },
  { name: "Taichi", role: "language", language: "taichi", bare: /_c\d+_\d+_kernel_\d+_[a-z_]+$/ },
  { name: "CuTe DSL", role: "language", language: "cute-dsl", bare: /^kernel_cutlass_/ },
];

export function markCalled(name: string): Mark | undefined {
  return MARKS.find((mark) => mark.name === name);
}

export function markOf(parsed: ParsedName): Mark | undefined {
  const types = [...parsed.templateArguments, ...(parsed.parameters ?? [])];
  // Only the outermost namespace tells: `acme::cub::scan` is Acme's.
  const [outermost] = parsed.scope;
  const hasBareName = isBare(parsed);
  return MARKS.find(
    (mark) =>
      (outermost && mark.scope?.test(outermost)) ||
      mark.function?.test(parsed.function) ||
      (hasBareName && mark.bare?.test(parsed.function)) ||
      (mark.types && types.some((type) => mark.types?.test(type))),
  );
}
