const key = (names: string): RegExp => new RegExp(`"(?:${names})"\\s*:`);

/** Keys that a tool writes early, in whatever order. One alone could be in anybody's JSON. */
const SIGNATURES = [
  [key("results"), key("command"), key("mean|median|times")],
  [key("context|benchmarks"), key("num_cpus|real_time")],
  [key("machine_info|fullname"), key("benchmarks|node|python_version")],
  [key("meta|devices|benchmarks"), key("nvbench|number_of_sms|axis_values")],
];

export function startsBenchmarkFile(start: string): boolean {
  return /^\s*\{/.test(start) && SIGNATURES.some((keys) => keys.every((one) => one.test(start)));
}
