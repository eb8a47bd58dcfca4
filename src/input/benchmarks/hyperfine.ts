// hyperfine starts a process for each sample, so each is an independent run.
import type { Benchmark } from "../../model/benchmark.js";
import { settingText } from "../../model/setting.js";
import { distinct, groupBy, present } from "../../support/collections.js";
import { lineWithoutSecrets } from "../../support/secrets.js";
import { amountOf, type Fields, fieldsOf, itemsOf, NS_IN_SECOND, textOf } from "./json.js";
import type { Contents } from "./read-benchmarks.js";
import { summarised } from "./summarised.js";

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
  return runsNs.length > 0 && runsNs.length === times.length
    ? { name, runsNs }
    : { name, ...summarised(result, times.length || codes.length, NS_IN_SECOND) };
}

export function hyperfine({ results }: Fields): Contents {
  const all = itemsOf(results);
  const lineOf = ({ command }: Fields): string => lineWithoutSecrets(textOf(command) ?? "");
  const byCommand = groupBy(all, lineOf);
  const benchmarks = all.map((result) => {
    const parameters = byCommand.get(lineOf(result))?.[1] ? Object.entries(fieldsOf(result.parameters)) : [];
    const setting = settingText(Object.fromEntries(parameters.map(([name, value]) => [name, String(value)])));
    return commandOf(result, `${lineOf(result)}${setting && ` (${lineWithoutSecrets(setting)})`}`);
  });
  return { form: "hyperfine", hardware: [], hosts: [], benchmarks };
}
