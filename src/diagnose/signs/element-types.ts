import type { NumberType } from "../../gpu/architectures.js";
import { libraryName, type OperandType } from "../../identity/library-name.js";
import { parseName } from "../../identity/parse-name.js";

const ELEMENTS: [type: RegExp, bytes: number][] = [
  [/\b(?:double[234]?|cuDoubleComplex)\b/, 8],
  [/\b(?:float[234]?|int[24]?|uint[24]|long|__half2|__nv_bfloat162|u?char4)\b/, 4],
  [/\b(?:(?:__)?half(?:_t)?|__nv_bfloat16|c10::(?:Half|BFloat16)|short)\b/, 2],
  [/\b(?:char|bool|__nv_fp8_e\dm\d)\b/, 1],
];
// biome-ignore format: a table
const LIBRARY_TYPES: Record<OperandType, NumberType> = {
  f64: "FP64", f32: "FP32", tf32: "TF32", f16: "FP16", bf16: "BF16", f8: "FP8", f4: "FP4", i8: "INT8",
};
// biome-ignore format: a table
const OPERANDS: [RegExp, NumberType][] = [[/bfloat16/i, "BF16"], [/half/i, "FP16"], [/\bsigned char|\bchar4/, "INT8"]];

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

/** The type that a product multiplies, as a library's name or the kernel's parameters give it. */
export function namedType(name: string): NumberType | undefined {
  const { parameters, templateArguments } = parseName(name);
  const named = libraryName(name)?.type;
  return named
    ? LIBRARY_TYPES[named]
    : OPERANDS.find(([pattern]) => pattern.test(`${parameters} ${templateArguments}`))?.[1];
}
