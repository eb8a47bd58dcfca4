import { parseName } from "../../identity/parse-name.js";

const ELEMENTS: [type: RegExp, bytes: number][] = [
  [/\b(?:double[234]?|cuDoubleComplex)\b/, 8],
  [/\b(?:float[234]?|int[24]?|uint[24]|long|__half2|__nv_bfloat162|u?char4)\b/, 4],
  [/\b(?:__half|__nv_bfloat16|c10::(?:Half|BFloat16)|short)\b/, 2],
  [/\b(?:char|bool|__nv_fp8_e\dm\d)\b/, 1],
];

/**
 * For each array among the kernel's parameters: 8 for doubles, 4 for floats and for integers that large or larger, 2 or 1
 * for narrower types, and null for a type of the user's own or `void`. Empty where the name has no parameters.
 */
export function arrayWidths(name: string): (number | null)[] {
  const { parameters, templateArguments, isCut } = parseName(name);
  // ncu prints the first template argument as T1.
  const types = (parameters ?? []).map((type) =>
    type.replace(/\bT(\d+)\b/, (_, at) => templateArguments[at - 1] ?? ""),
  );
  const widths = types.flatMap((type) => {
    const bytes = ELEMENTS.find(([pattern]) => pattern.test(type))?.[1] ?? null;
    // A structure that is passed by value may hold arrays.
    return bytes === null || /[*<]/.test(type) ? [bytes] : [];
  });
  return isCut ? [...widths, null] : widths;
}
