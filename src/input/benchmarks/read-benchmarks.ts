import type { Benchmark, BenchmarkFile } from "../../model/benchmark.js";
import { type Setting, settingText } from "../../model/setting.js";
import { asInputError, InputError } from "../../support/errors.js";
import { withoutHomes, withoutPrivateParts } from "../../support/privacy.js";
import { clip, memoised } from "../../support/text.js";
import type { Bytes } from "../text/bytes.js";
import { googleBenchmark } from "./google-benchmark.js";
import { hyperfine } from "./hyperfine.js";
import { type Fields, itemsOf, jsonIn } from "./json.js";
import { nvbench } from "./nvbench.js";
import { pytestBenchmark } from "./pytest-benchmark.js";

export type Contents = Omit<BenchmarkFile, "file">;

const LONGEST_REASON = 200;

function contentsOf(json: Fields): Contents {
  const [first] = itemsOf(json.benchmarks ?? json.results);
  if (!first) throw new InputError("this benchmark file has no results. Check the filter that the tool was run with.");
  if ("command" in first) return hyperfine(json);
  if ("states" in first) return nvbench(json);
  if ("stats" in first) return pytestBenchmark(json);
  if ("real_time" in first || "context" in json) return googleBenchmark(json);
  throw new InputError("this JSON is not that of nvbench, Google Benchmark, pytest-benchmark or hyperfine");
}

const publicName = memoised(withoutHomes);

const publicSetting = (setting: Setting): Setting =>
  Object.values(setting).every((value) => publicName(value) === value)
    ? setting
    : Object.fromEntries(Object.entries(setting).map(([axis, value]) => [axis, publicName(value)]));

/** Namesakes are numbered, so that they are not taken for runs of one benchmark. */
function forPages({ benchmarks, hosts }: Contents): Benchmark[] {
  const seen = new Map<string, number>();
  return benchmarks.map((benchmark) => {
    const { setting = null, family, device, problem } = benchmark;
    const name = publicName(benchmark.name) || "unnamed";
    const key = `${name}\n${family ? "" : settingText(setting)}\n${device}`;
    const count = (seen.get(key) ?? 0) + 1;
    seen.set(key, count);
    const reason = problem?.reason ? clip(withoutPrivateParts(problem.reason, hosts), LONGEST_REASON) : null;
    return {
      ...benchmark,
      name: count > 1 ? `${name} (${count})` : name,
      family: family && publicName(family),
      setting: setting ? publicSetting(setting) : undefined,
      problem: problem && { ...problem, reason },
    };
  });
}

export async function readBenchmarks(file: string, bytes: Bytes): Promise<BenchmarkFile> {
  try {
    const contents = contentsOf(await jsonIn(bytes));
    return { file, ...contents, benchmarks: forPages(contents) };
  } catch (error) {
    throw asInputError(error, file);
  }
}
