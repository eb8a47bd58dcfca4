import { demangled } from "./demangle.js";
import { markOf } from "./makers.js";
import { type ParsedName, parseName } from "./parse-name.js";

/** Launchers that run a function object for each index, where that object is all that the kernel does. */
const LAUNCHER =
  /^(?:cuda_parallel_launch_\w+|foralln?p?_cuda_kernel|CudaKernelLauncher\w*|launch_(?:new_)?global\w*|__(?:hipsycl|acpp)_kernel\w*|RoundedRangeKernel\w*|__pf_kernel_wrapper|static_kernel|for_each_kernel|transform_kernel)$/;
const THRUST_LOOP = /\bParallelForAgent\b/;
/** Namespaces of the launchers' own types. ncu may print only the innermost. */
const PLUMBING_SCOPE =
  /^(?:Kokkos\w*|Impl|RAJA|camp|policy|_?_?(?:hip)?sycl|_V1|cl|thrust|THRUST_\w+|cuda_cub|cub|CUB_\w+|cuda|std|__\w+|detail|internal|for_each|transform|at|native|c10|type_list|expt)$/;
const PLUMBING_TYPE =
  /^(?:__nv_\w+|Parallel(?:For|Reduce|Scan)\w*|CombinedFunctorReducer|(?:MD)?RangePolicy|TeamPolicy|Cuda\w*|Policy\w*|policy_\w+|T\d+|\d.*|-\d.*|true|false|void|bool|char|short|int|long|unsigned.*|float\d?|double\d?|u?int\d|__half2?|…)$/;

/** The arguments of a library's own iterators and operations are the data's types. */
const TAKES_DATA =
  /iterator|_ptr|tuple|fill|copy|destroy|construct|View|identity|\b(?:plus|minus|multiplies|divides)$/i;

/** The function that holds a lambda, or a function object's type. */
function holderOf({ scope, function: name }: ParsedName): string | undefined {
  return [...scope, name].findLast((part) => part !== "lambda" && part !== "operator");
}

function firstOwnType(types: string[], depth = 0): string | undefined {
  for (const type of depth > 8 ? [] : types) {
    const parsed = parseName(type.replace(/^const |(?: ?(?:const|[*&]))+$/g, ""));
    const isPointer = /\*$|\(\*\)/.test(type);
    const isPlumbing = PLUMBING_SCOPE.test(parsed.scope[0] ?? "") || PLUMBING_TYPE.test(parsed.function);
    const inner = TAKES_DATA.test([...parsed.scope, parsed.function].join(" ")) ? [] : parsed.templateArguments;
    const found = isPointer ? undefined : isPlumbing ? firstOwnType(inner, depth + 1) : holderOf(parsed);
    if (found) return found;
  }
  return undefined;
}

/** SYCL names a kernel by a type. */
export function isTypeName(name: string): boolean {
  return /^typeinfo name for /i.test(name) || name.startsWith("_ZTS");
}

/** The user's function or function object inside a launcher of Kokkos, RAJA, SYCL, Thrust or AMReX. */
export function userCodeIn(name: string): string | undefined {
  if (isTypeName(name)) return firstOwnType([demangled(name).replace(/^typeinfo name for /i, "")]);
  const parsed = parseName(name);
  const isLauncher = LAUNCHER.test(parsed.function) || THRUST_LOOP.test(parsed.templateArguments[0] ?? "");
  if (!isLauncher) return undefined;
  const isKnown = markOf(parsed) !== undefined || /^(?:amrex|for_each|transform)$/.test(parsed.scope[0] ?? "");
  return isKnown ? firstOwnType(parsed.templateArguments) : undefined;
}
