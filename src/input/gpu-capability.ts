// A trace names the GPU but not its compute capability, which occupancy needs. Only plain families are listed.
const FAMILIES: [RegExp, string][] = [
  [/\bGeForce RTX 50[5-9]0\b/, "12.0"],
  [/\b(?:H100|H200|H800|GH200)\b/, "9.0"],
  [/\bGeForce RTX 40[5-9]0\b|\bNVIDIA L(?:4|40S?)$|\bAda Generation\b/, "8.9"],
  [/\bGeForce RTX 30[5-9]0\b|\bRTX A[2456]000\b|\bNVIDIA A(?:10G?|40)$/, "8.6"],
  [/\b(?:A100|A800|A30)\b/, "8.0"],
  [/\bGeForce RTX 20[6-8]0\b|\bGeForce GTX 16[56]0\b|\bTesla T4\b|\bQuadro RTX\b/, "7.5"],
  [/\bV100S?\b/, "7.0"],
  [/\bGeForce GTX 10[5-8]0\b/, "6.1"],
  [/\bP100\b/, "6.0"],
];

/** Empty for a GPU that is not listed. */
export function capabilityOfGpu(name: string): string {
  return FAMILIES.find(([pattern]) => pattern.test(name))?.[1] ?? "";
}
