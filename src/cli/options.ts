import { type Command, Option } from "commander";
import { GATES } from "../compare/gate.js";
import { capability, pair, repeated, whole } from "./arguments.js";

export const choice = (flags: string, description: string, values: readonly string[], preset?: string): Option =>
  new Option(flags, description).choices(values).default(preset);
export const decimalOption = (): Option =>
  choice("--decimal <mark>", "the decimal mark, for files that do not show it", ["point", "comma"]);
export const gateOption = (): Option => choice("--fail-on <verdict>", "exit 1 on this verdict or a worse one", GATES);
export const targetOption = (): Option =>
  new Option("--require-target", "exit 1 unless the targets in run.yaml are met");
export const pairOption = (): Option =>
  new Option("--pair <a+b=c>", "compare kernels across a rename or fusion (repeatable)").argParser(pair);
export const numberOption = (): Option =>
  new Option("--number <n>", "the digest's number (default: the next free one)").argParser((typed) =>
    String(whole(0, 999_999)(typed.replace(/^0+(?=\d)/, ""))),
  );

export function readsSides(command: Command): Command {
  return command
    .option("--baseline <files...>", "the baseline's runs")
    .option("--candidate <files...>", "the candidate's runs")
    .addOption(pairOption())
    .option("--same-work", "the sides do the same work, although their launch counts or grids differ");
}

export function readsCaptures(command: Command): Command {
  return command
    .addOption(choice("--format <format>", "what to print", ["md", "json"], "md"))
    .option("--cc <version>", "compute capability, for captures that lack it", capability)
    .option("--sms <count>", "number of SMs, for captures that lack it", whole(1))
    .addOption(decimalOption())
    .option("--column <metric>", "also tabulate this metric, by ncu name or label (repeatable)", repeated);
}
