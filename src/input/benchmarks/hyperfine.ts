// hyperfine starts a process for each sample, so each is an independent run.
import type { Benchmark } from "../../model/benchmark.js";
import { type Setting, settingText } from "../../model/setting.js";
import { distinct, groupBy, present } from "../../support/collections.js";
import { lineWithoutSecrets } from "../../support/secrets.js";
import { amountOf, type Fields, fieldsOf, itemsOf, NS_IN_SECOND, textOf } from "./json.js";
import type { Contents } from "./read-benchmarks.js";
import { summarised } from "./summarised.js";

/** With more times of zero, what is left of the others is the noise of that subtraction. */
const MOST_ZEROS = 0.1;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function commandOf(result: Fields, name: string): Benchmark {
  const [times, codes] = [listOf(result.times), listOf(result.exit_codes)];
  // With --ignore-failure a command is timed however early it gave up. One that a signal ended has no code.
  const failures = codes.filter((code) => String(code) !== "0");
  if (failures.length > 0) {
    const ways = distinct(failures.map((code) => (code === null ? "a signal" : `exit code ${code}`))).join(" or ");
    const reason = `${failures.length} of its ${codes.length} runs ended with ${ways}`;
    return { name, runsNs: [], problem: { kind: "failed", reason } };
  }
  const runsNs = present(times.map((seconds) => amountOf(seconds, NS_IN_SECOND)));
  // A time of zero is one below the shell's start-up, which hyperfine subtracts.
  const zeros = times.length - runsNs.length;
  if (zeros > MOST_ZEROS * times.length) {
    const reason = `in ${zeros} of its ${times.length} runs it was too short to tell from the shell's start-up; use --shell=none`;
    return { name, runsNs: [], problem: { kind: "untimed", reason } };
  }
  return runsNs.length > 0 && zeros === 0
    ? { name, runsNs }
    : { name, ...summarised(result, times.length || codes.length, NS_IN_SECOND) };
}

const lineOf = ({ command }: Fields): string => lineWithoutSecrets(textOf(command) ?? "");

const settingOf = ({ parameters }: Fields): Setting =>
  Object.fromEntries(
    Object.entries(fieldsOf(parameters)).map(([name, value]) => [
      name,
      lineWithoutSecrets(`${name}=${value}`).slice(name.length + 1),
    ]),
  );

/** The words that one command has at every setting, with `…` for those that change. */
function patternOf(results: Fields[]): string {
  const [first = [], ...others] = results.map((result) => lineOf(result).split(" "));
  return first.map((word, at) => (others.every((words) => words[at] === word) ? word : "…")).join(" ");
}

/** A scan runs each command at each setting, in one order. Several commands are one more axis. */
function scanOf(all: Fields[]): Map<Fields, Pick<Benchmark, "setting" | "family">> {
  const bySetting = [...groupBy(all, (result) => settingText(settingOf(result))).values()];
  if (bySetting.length < 2) return new Map();
  const patterns = (bySetting[0] ?? []).map((_, at) => patternOf(present(bySetting.map((same) => same[at]))));
  const family = patternOf(all).replace(/^[… ]+$/, "command");
  const labels =
    distinct(patterns).length < patterns.length ? patterns.map((one, at) => `${one} (${at + 1})`) : patterns;
  return new Map(
    bySetting.flatMap((same) =>
      same.map((result, at) => [
        result,
        { family, setting: { ...settingOf(result), ...(patterns[1] && { command: labels[at] ?? lineOf(result) }) } },
      ]),
    ),
  );
}

export function hyperfine({ results }: Fields): Contents {
  const all = itemsOf(results);
  const [byCommand, scan] = [groupBy(all, lineOf), scanOf(all)];
  const benchmarks = all.map((result) => {
    const setting = byCommand.get(lineOf(result))?.[1] && settingText(settingOf(result));
    return { ...commandOf(result, setting ? `${lineOf(result)} (${setting})` : lineOf(result)), ...scan.get(result) };
  });
  return { form: "hyperfine", hardware: [], hosts: [], benchmarks };
}
