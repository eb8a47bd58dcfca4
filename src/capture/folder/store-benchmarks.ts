import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { jsonIn } from "../../input/benchmarks/json.js";
import { fileBytes, unpacked } from "../../input/text/bytes.js";
import type { BenchmarkFile } from "../../model/benchmark.js";
import { writeWhole } from "../../project/whole-file.js";
import { HOST, withoutPrivateParts } from "../../support/privacy.js";
import { lineWithoutSecrets, withoutSecrets } from "../../support/secrets.js";
import { memoised } from "../../support/text.js";
import type { Cleaner } from "./cleaner.js";

const NAMES_HOST = /^(?:host_?(?:name)?|node|machine_name)$/i;
/** What tells one benchmark from another keeps its paths, but for the home folder. */
const NAMES_BENCHMARK = /^(?:(?:run_|full)?name|command|param|value)$/;

/** Stores a tool's JSON in its own form, without host names, people's folders and secrets. `place` gives its path. */
export async function storeBenchmarks(
  path: string,
  { hosts }: BenchmarkFile,
  cleaner: Cleaner,
  place: (name: string) => string,
): Promise<void> {
  const run = { hosts, kernels: [], labels: [] };
  const inName = memoised(cleaner.textOf(run));
  const elsewhere = memoised((text) => withoutPrivateParts(inName(lineWithoutSecrets(text)), hosts));
  const cleaned = (key: string, value: unknown): unknown => {
    if (key === "argv" && Array.isArray(value)) return withoutSecrets(value.map(String));
    if (typeof value !== "string") return value;
    if (NAMES_HOST.test(key)) return HOST;
    return NAMES_BENCHMARK.test(key) ? inName(key === "command" ? lineWithoutSecrets(value) : value) : elsewhere(value);
  };
  const text = `${JSON.stringify(await jsonIn(unpacked(fileBytes(path))), cleaned, 1)}\n`;
  const name = cleaner.fileName(basename(path), run);
  writeWhole(place(name), /\.gz$/i.test(name) ? gzipSync(text) : text);
}
