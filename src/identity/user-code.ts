import { byName } from "./by-name.js";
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

/** AMReX wraps the user's lambda in one of its own, so the user's is the first to be printed. */
const FIRST_LAMBDA = /(?<![\w:])[\w:]+(?=(?:<[^<>()]*>)?\([^()]*\)::[[{]lambda)/;
/** One Kokkos functor holds a kernel for each tag. */
const WORK_TAG = /Policy<.*?\b(\w*Tag\w*)/;

/** The function that holds a lambda, or a function object's type, after its classes and namespaces. */
function holderOf({ scope, function: name }: ParsedName): string[] {
  return [...scope, name].filter((part) => part !== "lambda" && part !== "operator");
}

function firstOwnType(types: string[], depth = 0): string[] | undefined {
  for (const type of depth > 8 ? [] : types) {
    const parsed = parseName(type.replace(/^const |(?: ?(?:const|[*&]))+$/g, ""));
    const isPointer = /\*$|\(\*\)/.test(type);
    const isPlumbing = PLUMBING_SCOPE.test(parsed.scope[0] ?? "") || PLUMBING_TYPE.test(parsed.function);
    const inner = TAKES_DATA.test([...parsed.scope, parsed.function].join(" ")) ? [] : parsed.templateArguments;
    const found = isPointer ? undefined : isPlumbing ? firstOwnType(inner, depth + 1) : holderOf(parsed);
    if (found?.length) return found;
  }
  return undefined;
}

const TYPE_NAME = /^typeinfo name for /i;

/** SYCL names a kernel by a type. */
export function isTypeName(name: string): boolean {
  return TYPE_NAME.test(name) || name.startsWith("_ZTS");
}

const userPathIn = byName((name): string[] | undefined => {
  if (isTypeName(name)) return firstOwnType([demangled(name).replace(TYPE_NAME, "")]);
  const parsed = parseName(name);
  if (parsed.templateArguments.length === 0) return undefined;
  const isLauncher = LAUNCHER.test(parsed.function) || THRUST_LOOP.test(parsed.templateArguments[0] ?? "");
  if (!isLauncher) return undefined;
  const isKnown = markOf(parsed) !== undefined || /^(?:amrex|for_each|transform)$/.test(parsed.scope[0] ?? "");
  if (!isKnown) return undefined;
  const types = parsed.templateArguments.join();
  const path = firstOwnType((parsed.scope[0] === "amrex" && FIRST_LAMBDA.exec(types)) || parsed.templateArguments);
  const tag = parsed.function.startsWith("cuda_parallel") && WORK_TAG.exec(types)?.[1];
  return path && tag ? [...path.slice(0, -1), `${path.at(-1)} ${tag}`] : path;
});

/** The user's function, or function object and tag, inside a launcher of Kokkos, RAJA, SYCL, Thrust or AMReX. */
export function userCodeIn(name: string): string | undefined {
  return userPathIn(name)?.at(-1);
}

/** The class or namespace of that code, which tells one `run` from another. */
export function userScopeIn(name: string): string | undefined {
  return userPathIn(name)?.at(-2);
}
