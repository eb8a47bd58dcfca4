import { applyChanges } from "../../build/apply.js";
import { planBuild } from "../../build/plan.js";
import { openProject } from "../../project/config.js";
import { readReference } from "../../records/references.js";
import { type Renumbered, renumber } from "../../setup/renumber/renumber.js";
import { distinct } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { clip } from "../../support/text.js";
import type { ExitCode, Registry } from "../command.js";
import type { Terminal } from "../terminal.js";

function account({ from, to, moved, rewritten, ambiguities, handWritten }: Renumbered): string[] {
  const list = (title: string, items: string[]): string[] =>
    items.length > 0 ? [title, ...distinct(items).map((item) => `  ${item}`)] : [];
  return [
    ...moved.map(([source, target]) => `moved ${source} to ${target}`),
    ...rewritten.map((path) => `rewrote ${path}`),
    ...list(
      `These could mean either digest that had ${from.number}, and were left alone. Write ${to.id}, or the other's number and slug:`,
      ambiguities.map(({ path, line, text }) => `${path}:${line}: ${clip(text, 100)}`),
    ),
    ...list(`These hand-written files refer to ${from.id} or its number, and were left alone:`, handWritten),
  ];
}

async function run(terminal: Terminal, folder: string, typed: string): Promise<ExitCode> {
  const number = /^(?:Research-)?(\d{1,6})$/i.exec(typed)?.[1];
  if (number === undefined) throw new InputError(`"${typed}" is not a number of up to six digits, such as 0810`);
  const project = openProject(process.cwd());
  const done = renumber(project, folder, number);
  terminal.say(account(done).join("\n"));
  const renamed = readReference(done.from.id, "digest");
  const { changes, errors } = await planBuild(project, { renamed, onProgress: terminal.progress() });
  applyChanges(project.files, changes);
  // The move is complete, whatever else keeps a page from being built.
  for (const error of errors) terminal.problem("warning", error);
  terminal.say(errors.length > 0 ? 'Settle the warnings, then run "ncu-digest build".' : "The pages are up to date.");
  return 0;
}

export function define({ command, terminal, finish }: Registry): void {
  command(
    "renumber <folder> <number>",
    "give a digest another number, and rewrite the references to it",
    "renumber 0734-blur 0810",
  ).action(async (folder, number) => finish(await run(terminal, folder, number)));
}
