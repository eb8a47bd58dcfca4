/** Who can change the kernel: nobody edits a library's or a framework's, only the call. */
export type Origin = "own" | "library" | "framework";

const LIBRARY =
  /^nvjet|cudnn|cublas|cusparse|cusolver|cufft|\bnccl|xmma|cutlass(?:3x_sm|_\d+_)|^(?:maxwell|pascal|volta|turing|ampere|ada|hopper)_\w*(?:gemm|conv|winograd)|gemv2[TN]_kernel|gemvx::|splitKreduce_kernel|\b(?:regular|vector)_fft\b/i;
const FRAMEWORK = /\b(?:at::)?native::|^_ZN2at|\bat::|TensorIterator|\b(?:vectorized_|unrolled_)elementwise_kernel</;

export function originOf(name: string): Origin {
  if (LIBRARY.test(name)) return "library";
  // Only the part before the parameters counts: an extension's own kernel may take PyTorch's types.
  return FRAMEWORK.test(
    name.replace(/\([^()]*\)$/, "").replace(/^void (?!at::|native::)(?!\w*elementwise_kernel).*/, ""),
  )
    ? "framework"
    : "own";
}
