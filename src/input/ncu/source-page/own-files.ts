const OTHERS_FOLDERS = [
  /\/cuda[^/]*\/(?:v?[\d.]+\/)?(?:targets\/[^/]+\/)?(?:bin\/\.\.\/)*include\//i,
  /\/targets\/[\w-]+-linux\/include\//,
  /\/(?:site|dist)-packages\//,
  /^\/usr\/(?:local\/)?(?:include|lib\w*)\//,
  /\/(?:hpc_sdk|cccl|_deps|Microsoft Visual Studio)\//i,
  /\/include\/(?:c\+\+|crt|cub|cuda|thrust|cutlass|cute|cooperative_groups)\//,
];
/** The toolkit's headers, wherever it is installed. */
const TOOLKIT_FILE =
  /\/(?:(?:sm_\d+|device|math|vector|surface|texture)_\w*(?:functions|intrinsics)|cuda_(?:fp\d+|bf16|pipeline\w*|awbarrier\w*)|curand_\w+|mma|cooperative_groups)\.h(?:pp)?$/;

/** Whether the user can be expected to edit this file. */
export function isOwnFile(path: string): boolean {
  const forward = path.replaceAll("\\", "/");
  return forward !== "" && !TOOLKIT_FILE.test(forward) && !OTHERS_FOLDERS.some((folder) => folder.test(forward));
}
