import { type NewOptions, newDigest } from "../../capture/folder/new-digest.js";
import { openProject } from "../../project/config.js";
import { InputError } from "../../support/errors.js";
import type { ExitCode, Registry } from "../command.js";
import { decimalOption, numberOption, readsSides } from "../options.js";
import type { Terminal } from "../terminal.js";

interface TypedOptions extends Omit<NewOptions, "pairs"> {
  baseline?: string[];
  candidate?: string[];
  pair?: NewOptions["pairs"];
}

function sidesOf(files: string[], { baseline, candidate, pair, sameWork }: TypedOptions): Record<string, string[]> {
  if (files.length === 0 && baseline && candidate) return { baseline, candidate };
  if (!baseline && !candidate && !pair && !sameWork) return files.length > 0 ? { "": files } : {};
  throw new InputError(
    "after the title, give either the files of one profile, or both --baseline FILE... and --candidate FILE...",
  );
}

async function create(terminal: Terminal, title: string, files: string[], options: TypedOptions): Promise<ExitCode> {
  if (title.trim() === "" || /\.(?:csv|gz|ncu-repz?|json|sqlite|nsys-rep)$/i.test(title))
    throw new InputError('the title comes first, as in: ncu-digest new "Blur at 1080p" blur.csv');
  const sides = sidesOf(files, options);
  const folder = await newDigest(openProject(process.cwd()), title.trim(), sides, { ...options, pairs: options.pair });
  terminal.say(`created ${folder.path}\nWrite the question in its notes.md, then run "ncu-digest build".`);
  return 0;
}

export function define({ command, terminal, finish }: Registry): void {
  readsSides(
    command(
      "new <title> [files...]",
      "start a digest from captures, reports, traces or benchmark files, or from notes alone",
      'new "Blur at 1080p" blur.ncu-rep',
      'new "Tiled blur" --baseline old-*.csv --candidate new-*.csv',
    ),
  )
    .addOption(numberOption())
    .addOption(decimalOption())
    .action(async (title, files, options) => finish(await create(terminal, title, files, options)));
}
