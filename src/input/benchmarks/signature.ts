/** Keys that one of the four tools writes early, in its own order or in sorted order. */
const SIGNATURE =
  /^\s*\{[\s\S]*?(?:"(?:machine_info|fullname|num_cpus|real_time|nvbench|number_of_sms|min_samples)"\s*:|"results"\s*:\s*\[\s*(?:\{\s*"command"|\]))/;

export function startsBenchmarkFile(start: string): boolean {
  return SIGNATURE.test(start);
}
