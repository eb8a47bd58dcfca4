import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { demangled } from "../../src/identity/demangle.js";
import { identify } from "../../src/identity/identify.js";
import { kernelLabels } from "../../src/identity/kernel-labels.js";
import { libraryName } from "../../src/identity/library-name.js";
import { relationOf } from "../../src/identity/relation.js";
import { generatedPart } from "../../src/identity/stem.js";
import { folder, rawPage } from "../helpers.js";

fc.configureGlobal({ seed: 734, numRuns: 300 });

const lambda = (holder, number = 1) => `${holder}(Mesh &)::[lambda(int) (instance ${number})]`;
const kokkos = (body, pattern = "ParallelFor") =>
  `void Kokkos::Impl::cuda_parallel_launch_local_memory<Kokkos::Impl::${pattern}<${body}, Kokkos::RangePolicy<Kokkos::Cuda>, Kokkos::Cuda>>(T1)`;
const torch = (functor) =>
  `void at::native::vectorized_elementwise_kernel<4, at::native::${functor}, std::array<char *, 2>>(int, T2, T3)`;
const thrust = (body) =>
  `void cub::CUB_200500_900_NS::detail::for_each::static_kernel<cub::CUB_200500_900_NS::detail::for_each::policy_hub_t::policy_350_t, long, thrust::THRUST_200500_900_NS::cuda_cub::${body}>(T2, T3)`;
const FLASH =
  "void flash::flash_fwd_kernel<Flash_fwd_kernel_traits<128, 128, 64, 4, 0, 0, cutlass::half_t>, 0, 1>(flash::Flash_fwd_params)";

// A name, then who can change it, what made it, and its label where that is not its own words.
const NAMES = [
  ["matrixMma(const float *, float *)", "own", null],
  ["my_cudnn_replacement(float *)", "own", null],
  ["ncclLikeRing(float *)", "own", null],
  ["fusion(float *)", "own", null],
  ["ampere_gemm(float *)", "own", null],
  ["flash_fwd_kernel(const float *, float *)", "own", null],
  ["void multi_tensor_apply_kernel<TensorListMetadata<4>, MyAdam<float>>(int, T1, T2)", "own", null],
  ["void acme::cub::scan<int>(T1 *)", "own", null],
  ["void my_fft<cufftdx::detail::block_fft_execution<int>>(float2 *)", "own", null],
  ["void swish<c10::Half>(at::GenericPackedTensorAccessor<T1, 2>)", "own", null],
  ["void topk<cub::Sum>(float *)", "own", null],
  ["nvjet_hsh_128x256_64x4_2x1_v_bz_coopA_NTN", "library", "cuBLAS", "cuBLAS gemm f16 128x256x64 4-stage ntn"],
  ["ampere_sgemm_128x64_nn", "library", "cuBLAS", "cuBLAS gemm f32 simt 128x64 nn"],
  [
    "ampere_fp16_s16816gemm_fp16_128x128_ldg8_f2f_stages_32x5_tn",
    "library",
    "cuBLAS",
    "cuBLAS gemm f16 128x128x32 5-stage tn",
  ],
  [
    "void cutlass::Kernel2<cutlass_80_tensorop_s1688gemm_128x128_16x5_nn_align1>(T1::Params)",
    "library",
    "CUTLASS",
    "CUTLASS gemm tf32 128x128x16 5-stage nn align1 sm80",
  ],
  [
    "sm80_xmma_dgrad_implicit_gemm_f16f16_f16f32_f32_nhwckrsc_nhwc_tilesize128x64x32_stage5_warpsize2x2x1_g1_tensor16x8x16_execute_kernel__5x_cudnn",
    "library",
    "cuDNN",
    "cuDNN conv dgrad f16 128x64x32 5-stage nhwc",
  ],
  ["void regular_fft<512, EPT<8>, 64, 8, 0, 0, 0, 0, unsigned int, float>(kernel_arguments_t<T9>)", "library", "cuFFT"],
  ["void cusparse::csrmv_v3_kernel<int, float>(T1)", "library", "cuSPARSE"],
  ["ncclDevKernel_AllReduce_Sum_bf16_RING_LL(ncclDevKernelArgsStorage<4096>)", "library", "NCCL"],
  ["void radix_sort::DeviceRadixSortOnesweepKernel<policy_hub<int>::Policy900, 0>(T1)", "library", "CUB"],
  ["_ZN3cub17CUB_200500_900_NS18DeviceReduceKernelIifEEvT_", "library", "CUB"],
  [thrust("__uninitialized_fill::functor<thrust::device_ptr<Particle>, Particle>"), "library", "CUB"],
  [thrust("for_each_f<thrust::device_ptr<Particle>, Saxpy>"), "own", "CUB", "Saxpy"],
  [
    "fmha_cutlassF_f16_aligned_64x64_rf_sm80(PyTorchMemEffAttention::AttentionKernel<float>::Params)",
    "library",
    "PyTorch attention",
  ],
  [FLASH, "library", "FlashAttention", "FlashAttention fprop f16 128x64"],
  ["void vllm::rms_norm_kernel<c10::Half>(T1 *)", "library", "vLLM"],
  [torch("FillFunctor<float>"), "framework", "PyTorch"],
  ["cupy_add__float32_float32_float32", "framework", "CuPy"],
  ["loop_add_fusion_3", "framework", "XLA"],
  ["triton_poi_fused_add_mul_12", "framework", "Inductor"],
  ["relax_40_gpu", "own", "OpenACC"],
  ["__omp_offloading_fd02_1a2b3c__Z5saxpyPfi_l23", "own", "OpenMP", "saxpy:23"],
  ["nvkernel_main_F1L12_2", "own", "OpenMP", "main:12"],
  [kokkos(lambda("Solver::advect")), "own", "Kokkos", "advect"],
  [kokkos("Kokkos::Impl::CombinedFunctorReducer<Norm<double>, int>", "ParallelReduce"), "own", "Kokkos", "Norm reduce"],
  [kokkos("Kokkos::Impl::ViewFill<Kokkos::View<double *>, Kokkos::LayoutRight>"), "library", "Kokkos"],
  [
    `void RAJA::policy::cuda::impl::forall_cuda_kernel<256, RAJA::Iterators::numeric_iterator<long>, ${lambda("daxpy")}, long>(T2)`,
    "own",
    "RAJA",
    "daxpy",
  ],
  [kokkos("PairEAM<Kokkos::Cuda>").replace("RangePolicy<", "$&TagDensity<1>, "), "own", "Kokkos", "PairEAM TagDensity"],
  [
    `void amrex::launch_global<256, void amrex::ParallelFor<256, ${lambda("Hydro::advance")}>(amrex::Box const&)::[lambda() (instance 1)]>(T2)`,
    "own",
    null,
    "advance",
  ],
  [kokkos("Kokkos::Impl::ViewCopy<Kokkos::View<double *>>"), "library", "Kokkos", "Kokkos ViewCopy"],
  [
    thrust("__tabulate::functor<int *, thrust::detail::compute_sequence_value<int>>"),
    "library",
    "CUB",
    "Thrust tabulate",
  ],
  ["void cub::DeviceReduceKernel<cub::policy_hub<float>::Policy900>(T2)", "library", "CUB", "DeviceReduceKernel"],
  ["_9laplace_c_sweep_52_gpu(double *, int)", "own", "OpenACC"],
  ["resize_512_gpu(float *)", "own", null],
  ["sgemm_128x128x8_NN_vec", "library", "cuBLAS"],
  ["sgemm_128x128x8(float *)", "own", null],
  ["fmhaSm100aKernel_QkvBfloat16H128CausalContext", "library", "TensorRT"],
  ["bmm_Bfloat16_E4m3_Fp32_t128x32x256_s4_TN_sm100f", "library", "TensorRT", "TensorRT gemm 128x32x256 tn"],
  ["void marlin::Marlin<__half, 256>(const int4 *)", "library", "vLLM"],
  ["void <unnamed>::indexing_backward_kernel<float, 4>(const long *)", "framework", "PyTorch"],
  [
    "void cutlass::Kernel<cutlass_tensorop_f16_s16816fprop_optimized_f16_128x128_32x4_nhwc_align8>(T1::Params)",
    "library",
    "CUTLASS",
  ],
  [
    "void cutlass::Kernel2<cutlass_80_tensorop_bf16_s16816gemm_relu_bf16_256x128_64x3_tn_align1…",
    "library",
    "CUTLASS",
    "CUTLASS gemm bf16 256x128x64 3-stage tn",
  ],
  [
    "void cutlass::Kernel2<cutlass_80_tensorop_d884gemm_64x32_16x4_nn_align1>(T1::Params)",
    "library",
    "CUTLASS",
    "CUTLASS gemm f64 64x32x16 4-stage nn",
  ],
  [
    "void cutlass::device_kernel<GemmUniversal<CollectiveMma<MainloopSm90TmaGmmaWarpSpecialized<7, cute::tuple<cute::C<2>, cute::C<1>, cute::C<1>>>, cute::tuple<cute::C<128>, cute::C<128>, cute::C<64>>, cutlass::half_t>>>(T1::Params)",
    "own",
    "CUTLASS",
    "CUTLASS gemm f16 128x128x64 7-stage",
  ],
  ["_ZTSZZ4mainENKUlRN4sycl3_V17handlerEE_clES2_E7Stencil", "own", "SYCL", "Stencil"],
  ["_ZTSZZ6smoothvENKUlRN4sycl3_V17handlerEE_clES2_EUliE_", "own", "SYCL", "smooth"],
  ["__main__::step[abi:v1][abi:cw51cXTL](Array<float, 1, C, mutable, aligned>)", "own", "Numba", "step"],
];

test.each(NAMES)("%s", (name, origin, madeWith, label = undefined) => {
  expect(identify(name)).toMatchObject({ origin, madeWith });
  if (label) expect(kernelLabels([name]).get(name).label).toBe(label);
});

test.each([
  [
    [kokkos(lambda("Advect::run")), kokkos(lambda("Diffuse::run"))],
    ["Advect::run", "Diffuse::run"],
  ],
  [
    ["medium", "small"].map((size) => `volta_scudnn_128x128_stridedB_${size}_nn_v1`),
    ["cuDNN conv f32 simt 128x128 nn medium", "cuDNN conv f32 simt 128x128 nn small"],
  ],
])("labels that would clash say what differs", async (names, labels) => {
  const place = folder({ "a.csv": rawPage(names.map((name) => ({ name, ns: 5000 }))) });
  expect((await place.json("report", "a.csv")).kernels.map(({ label }) => label)).toEqual(labels);
});

test("a name that a library also uses has an unknown maker, and source lines settle it", () => {
  expect(identify("elementwise_kernel").maker).toBe("unknown");
  expect(identify("elementwise_kernel", { ownFiles: ["ops.cu"] }).maker).toBe("user");
  expect(identify(FLASH, { ownFiles: ["csrc/flash_fwd_kernel.h"] }).origin).toBe("own");
  expect(identify(torch("FillFunctor<float>"), { ownFiles: ["/builder/Loops.cuh"] }).origin).toBe("framework");
});

test("a bare name is taken for Triton's only where nothing else launches such names", () => {
  const facts = { block: [128, 1, 1], programs: ["python3"] };
  expect(identify("blur", facts)).toMatchObject({ language: "triton", languageGuessed: true });
  expect(identify("blur", { ...facts, ownFiles: ["blur.py"] })).toMatchObject({
    language: "triton",
    languageGuessed: false,
  });
  expect(identify("blur", { ...facts, neighbours: new Set(["CuPy"]) }).language).toBe("unknown");
});

test("alignment is counted in elements, though cuBLAS gives bytes", () => {
  expect(
    libraryName("sm80_xmma_gemm_f16f16_f16f32_f32_tn_n_tilesize64x64x32_stage3_tensor16x8x16_aligna4_alignc4"),
  ).toMatchObject({ alignment: 2, architecture: 80, math: "tensor" });
});

test.each([
  ["relax_40_gpu", "relax_52_gpu", "renumbered"],
  ["nvkernel_main_F1L12_2", "nvkernel_main_F1L19_2", "renumbered"],
  ["push_a1b2c3d4_cuda_kernel_forward", "push_0f0f0f0f_cuda_kernel_forward", "renumbered"],
  ["julia_vadd_1234", "julia_vadd_2871", "renumbered"],
  ["step_c76_0_kernel_2_range_for", "step_c80_0_kernel_2_range_for", "renumbered"],
  ["triton_poi_fused_add_1", "triton_poi_fused_add_4", "renumbered"],
  [kokkos(lambda("advect", 1)), kokkos(lambda("advect", 2)), "renumbered"],
  [kokkos(lambda("advect")), kokkos(lambda("diffuse")), "different"],
  [kokkos(lambda("Advect::run")), kokkos(lambda("Diffuse::run")), "different"],
  [torch(lambda("sin_kernel")), torch(lambda("cos_kernel")), "different"],
  [torch("GeluCUDAKernelImpl"), torch("FillFunctor<float>"), "different"],
  [torch("FillFunctor<float>"), torch("FillFunctor<c10::Half>"), "retuned"],
  ["void blur<9>(float *)", "void blur<17>(float *)", "retuned"],
  ["blur(float *)", "blur(float *, int)", "retuned"],
  ["ampere_sgemm_128x64_nn", "nvjet_hsh_128x256_64x4_2x1_v_bz_coopA_NTN", "retuned"],
  ["blur(float const*, float*)", "_Z4blurPKfPf", "same"],
  ["void blur<17u, true>(float*)", "void blur<(unsigned int)17, (bool)1>(float *)", "same"],
  ["void blur<17, Lay…", "void blur<17, Layout>(float *)", "same"],
  ["blur_3", "blur_5", "unknown"],
  ["v1::blur(float *)", "v2::blur(float *)", "unknown"],
])("%s and %s: %s", (a, b, relation) => {
  expect([relationOf(a, b), relationOf(b, a)]).toEqual([relation, relation]);
});

test("a generated number keeps its place", () => {
  expect(generatedPart("relax_40_gpu__red")).toEqual({ kind: "line", stem: "relax__red", position: 40 });
});

test("a mangled name is printed as ncu prints it", () => {
  expect(demangled("_ZN2at6native13reduce_kernelILi512ELi1ENS0_8ReduceOpIfNS0_7MeanOpsIffffEEjfLi4EEEEEvT1_")).toBe(
    "void at::native::reduce_kernel<512, 1, at::native::ReduceOp<float, at::native::MeanOps<float, float, float, float>, unsigned int, float, 4>>(T3)",
  );
});

test("any text is a name, with a label of its own, and the same kernel as itself", () => {
  const damaged = fc.tuple(
    fc.constantFrom(...NAMES.map(([name]) => name)),
    fc.nat(120),
    fc.stringMatching(/^[_ZNIESLTU\d<>():,. ]{0,12}$/),
  );
  const name = damaged.map(([text, at, more]) => text.slice(0, at + 1) + more + text.slice(at + 4));
  fc.assert(
    fc.property(fc.uniqueArray(name, { minLength: 2, maxLength: 6 }), (names) => {
      expect(new Set([...kernelLabels(names).values()].map(({ label }) => label)).size).toBe(names.length);
      expect(relationOf(names[0], names[1])).toBe(relationOf(names[1], names[0]));
    }),
  );
});

describe("advice", () => {
  const capped = {
    ns: 9e5,
    compute: 20,
    memory: 30,
    registers: 200,
    waves: 70,
    sms: 132,
    achieved: 12,
    theoretical: 12.5,
  };
  const page = async (name, more = {}) =>
    (await folder({ "a.csv": rawPage([{ name, ...capped, ...more }]) }).run("report", "a.csv")).out;

  test("for the user's CUDA kernel is to cut its registers", async () => {
    expect(await page("matrixMma(float *)")).toMatch(/cut the registers[\s\S]*__launch_bounds__/);
  });

  test.each([
    ["relax_40_gpu", /split the loop behind/],
    [kokkos(lambda("advect")), /split the loop behind `advect`/],
    ["loop_add_fusion", /XLA generated the kernel/],
    ["cupy_add__float32_float32_float32", /The kernel is CuPy's/],
    ["void cub::DeviceScanKernel<int>(T1)", /change the call behind/],
    ["fmha_cutlassF_f16_aligned_64x64_rf_sm80(PyTorchMemEffAttention::Params)", /change the call/],
  ])("for %s is in its author's terms", async (name, words) => {
    const text = await page(name);
    expect(text).toMatch(words);
    expect(text).not.toMatch(/cut the registers|__launch_bounds__|float4|num_warps|torch\.compile/i);
  });

  test("says when OpenACC is a guess, which CUDA source overrules", async () => {
    expect(await page("sweep_52_gpu(double *)")).toMatch(/split the loop behind[\s\S]*Only its name suggests/);
    expect(identify("stencil_27_gpu(float *)", { ownFiles: ["stencil.cu"] }).language).toBe("cuda");
  });

  test("says when the maker is unknown", async () => {
    expect(await page("reduce_kernel")).toContain("does not show whose kernel this is");
  });

  test("does not ask for more blocks of a collective", async () => {
    expect(await page("ncclDevKernel_AllGather_RING_LL(Args)", { grid: "(8, 1, 1)", waves: 0.06 })).not.toContain(
      "Cause",
    );
  });
});
