import { distinct, groupBy, present } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { suggest } from "../../support/suggest.js";
import { type CaptureOrder, isSweep, type Placeholder } from "./order.js";
import { filled, placeholdersIn } from "./placeholders.js";

const OURS = /^(?:--(?:csv|page|log-file|export|import|print-summary|print-units|quiet|mode)(?:=|$)|-[oi])/;
const SHELL = /(?:^|[\\/])(?:(?:ba|da|z|k|fi)?sh|cmd|pwsh|powershell)(?:\.exe)?$/i;
const SCRIPT_OPTION = /^(?:-[a-z]*c|\/c|-command)$/i;
const SHELL_OPERATOR = /^(?:&&|\|\|?|;|\d?>>?|<)$/;
const PLAIN_VALUE = /^[\w.+=:/@-]+$/;

function requireUsed({ command, endToEnd, builds, variants, workloads }: CaptureOrder): void {
  const inBuild = placeholdersIn(builds.flat());
  const uses = (key: string): boolean[] =>
    present([command, endToEnd]).map((argv) => [...placeholdersIn(argv), ...inBuild].includes(key));
  if (inBuild.includes("workload"))
    throw new InputError("--build cannot hold {workload}: one build runs every workload");
  for (const [key, given] of [
    ["variant", variants.filter(({ parameters }) => !parameters)],
    ["workload", workloads],
  ] as const) {
    if (given.length > 1 && uses(key).includes(false))
      throw new InputError(`every ${key} would run the same command. Put {${key}} where they differ.`);
    if (given[0]?.value === undefined && uses(key).includes(true))
      throw new InputError(`the command has {${key}}, but no --${key} is given`);
  }
  const unused = Object.keys(variants[0]?.parameters ?? {}).find((name) => uses(name).includes(false));
  if (unused)
    throw new InputError(`--param ${unused} would change nothing. Put {${unused}} in the command or in --build.`);
}

function requireKnown({ command, endToEnd, builds, variants }: CaptureOrder): void {
  const known = ["variant", "workload", ...Object.keys(variants[0]?.parameters ?? {})];
  const unknown = placeholdersIn([...command, ...(endToEnd ?? []), ...builds.flat()]).find(
    (name) => !known.includes(name),
  );
  if (unknown)
    throw new InputError(`the command has {${unknown}}, but no --param ${unknown} is given.${suggest(unknown, known)}`);
}

/** A value inside `sh -c '…'` would be read as more script. */
function requirePlainInScripts({ command, endToEnd, builds, variants }: CaptureOrder): void {
  const scripts = present([command, endToEnd, ...builds]).flatMap((argv) =>
    argv.filter(
      (_, at) => SCRIPT_OPTION.test(argv[at - 1] ?? "") && argv.slice(0, at).some((word) => SHELL.test(word)),
    ),
  );
  for (const name of distinct(placeholdersIn(scripts))) {
    const value = present(variants.map(({ parameters }) => parameters?.[name])).find((text) => !PLAIN_VALUE.test(text));
    if (value !== undefined)
      throw new InputError(
        `a shell would read the value ${JSON.stringify(value)} of {${name}} as script. Pass it as an argument: sh -c '… "$1"' - {${name}}`,
      );
  }
}

function requireBuilds({ builds }: CaptureOrder): void {
  if (builds.some(({ length }) => length === 0)) throw new InputError("--build needs a command");
  const operator = builds.flat().find((word) => SHELL_OPERATOR.test(word));
  if (operator)
    throw new InputError(
      `--build uses no shell, so it cannot hold ${operator}. Give --build once for each command, or name a script.`,
    );
}

/** Refuses an order that would measure something other than what was meant, before anything runs. */
export function requireSound(order: CaptureOrder): void {
  const { command, variants, workloads, ncuOptions } = order;
  if (filled(command, variants[0] as Placeholder, workloads[0]).length === 0)
    throw new InputError("name the program after --, as in: ncu-digest capture -- ./app");
  // Outside a sweep, braces may be the program's own.
  if (isSweep(order)) requireKnown(order);
  requireUsed(order);
  requirePlainInScripts(order);
  requireBuilds(order);
  const stems = variants.flatMap((variant) => workloads.map(({ name }) => `${variant.name}-${name}`.toLowerCase()));
  const [shared] = [...groupBy(stems, String).values()].find(({ length }) => length > 1) ?? [];
  if (shared) throw new InputError(`two variants would write files called ${shared}. Rename a variant or a workload.`);
  const clash = ncuOptions.find((option) => OURS.test(option));
  if (clash) throw new InputError(`${clash} cannot be passed to ncu, because capture chooses where and how ncu prints`);
  if (ncuOptions[0]?.startsWith("-") === false)
    throw new InputError(`put -- before the program, as in: ncu-digest capture -- ${ncuOptions.join(" ")}`);
}
