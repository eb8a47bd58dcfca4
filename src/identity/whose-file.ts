import { posix } from "node:path";

/** `cuda`, `cuda-12.4`, `cuda_12.4.r12` or a package such as `cuda-nvcc-12.4`, but not a project's `cuda-imaging`. */
const TOOLKIT = String.raw`cuda(?:[-_]?(?:toolkit|nvcc|cudart|cccl|crt|merged))?(?:[-_]?v?\d[\w.-]*)?`;
const INSTALLED =
  "(?:^/(?:usr(?!/src/)|opt|nix/store|sw|apps|software|soft|cvmfs)/(?:.*[/-])?|/NVIDIA GPU Computing Toolkit/)";

const VENDORS_FOLDERS = [
  new RegExp(`${INSTALLED}${TOOLKIT}/(?:v?[\\d.]+[^/]*/)?include/`, "i"),
  /\/cuda(?:toolkit)?[-_/]v?\d+\.\d[^/]*\/include\//i,
  /\/targets\/[\w-]+-linux\/include\//,
  /\/(?:site|dist)-packages\/|\/\.julia\/packages\/|\/\.(?:conan2?|cargo\/registry)\//,
  /^\/usr\/(?:local\/)?(?:include|lib\w*)\//,
  /\/(?:hpc_sdk|_deps|vcpkg_installed|Microsoft Visual Studio)\//i,
  /\/include\/(?:c\+\+|crt|cub|thrust|cutlass|cute|cooperative_groups|ATen|c10|cuda\/(?:std|__\w+))\//,
  /\/(?:cub\/cub|thrust\/thrust|libcudacxx\/include)\//,
];
/** The toolkit's headers, wherever it is installed. */
const TOOLKIT_FILE =
  /\/(?:sm_\d+_\w*(?:functions|intrinsics|rt)|(?:device_(?:atomic|double)|(?:surface|texture)_indirect)_functions|cuda_(?:fp\d+|bf16|pipeline\w*|awbarrier\w*)|curand_(?:kernel|uniform|normal\w*|philox\w*))\.h(?:pp)?$|\/include\/(?:(?:device|math|vector)_functions|mma|cooperative_groups)\.h(?:pp)?$/;
/** Compilers write a generated kernel's source to a cache. */
const GENERATED = /\/torchinductor_[^/]*\/|\/\.cupy\/kernel_cache\/|\/tmpxft_[^/]*$/;

/** With forward slashes, and without `..` where it can go. */
export function normalPath(path: string): string {
  return posix.normalize(path.replaceAll("\\", "/"));
}

/** The path from `root` to a file inside it. */
export function pathInside(root: string, path: string): string | undefined {
  const [folder, file] = [posix.join(normalPath(root), "/"), normalPath(path)];
  return file.startsWith(folder) ? file.slice(folder.length) : undefined;
}

/**
 * What a path alone says of a source file. Anything that is not plainly a vendor's or a compiler's is `unknown`:
 * only the project's own files can show that it is the user's. The folders down to the project's `root` say nothing.
 */
export function whoseFile(path: string, root?: string): "vendor" | "generated" | "unknown" {
  const inside = root === undefined ? undefined : pathInside(root, path);
  const normal = inside === undefined ? normalPath(path) : `/${inside}`;
  if (GENERATED.test(normal)) return "generated";
  return TOOLKIT_FILE.test(normal) || VENDORS_FOLDERS.some((folder) => folder.test(normal)) ? "vendor" : "unknown";
}
