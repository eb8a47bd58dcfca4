import { type NewOptions, newDigest } from "../../capture/folder/new-digest.js";
import { openProject } from "../../project/config.js";
import { InputError } from "../../support/errors.js";
import type { ExitCode, Registry } from "../command.js";
import { decimalOption, numberOption } from "../options.js";
import type { Terminal } from "../terminal.js";

async function create(terminal: Terminal, title: string, files: string[], options: NewOptions): Promise<ExitCode> {
  if (title.trim() === "" || /\.(?:csv|gz|ncu-rep)$/i.test(title))
    throw new InputError('the title comes first, as in: ncu-digest new "Blur at 1080p" blur.csv');
  const folder = await newDigest(openProject(process.cwd()), title.trim(), files, options);
  terminal.say(`created ${folder.path}\nWrite the question in its notes.md, then run "ncu-digest build".`);
  return 0;
}

export function define({ command, terminal, finish }: Registry): void {
  command("new <title> <files...>", "start a digest from captures that exist", 'new "Blur at 1080p" blur.csv')
    .addOption(numberOption())
    .addOption(decimalOption())
    .action(async (title, files, options) => finish(await create(terminal, title, files, options)));
}
