import { conclusionsOnPage } from "../../build/conclusions/on-page.js";
import { reprinted } from "../../build/printed-figures.js";
import { ageOf, Shelf } from "../../build/standing/shelf.js";
import { figureText } from "../../pages/markdown/format.js";
import { openProject } from "../../project/config.js";
import { findFolder, listDataFolders } from "../../project/data-folders.js";
import { readSpec } from "../../study/description.js";
import { figuresOf } from "../../study/figures.js";
import { loadStudy } from "../../study/from-folder.js";
import { rankBy } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { fold } from "../../support/text.js";
import type { ExitCode, Registry } from "../command.js";
import type { Terminal } from "../terminal.js";

/** ncu's own metrics run to thousands a kernel, so they are listed last, and only when a filter asks. */
async function figures(terminal: Terminal, digest: string, filter: string | undefined): Promise<ExitCode> {
  const project = openProject(process.cwd());
  const { folders } = listDataFolders(project);
  const folder = findFolder(folders, digest);
  const shelf = new Shelf(project, folders);
  const page = shelf.standingPage(folder);
  const reviewed = page && ageOf(page) !== "current" ? conclusionsOnPage(shelf, folder)?.figures : undefined;
  const { analysis } = await loadStudy(project, readSpec(project, folder), {
    extras: filter === undefined ? [] : "all",
    onProgress: terminal.progress(),
  });
  const citable = new Map([
    ...figuresOf(analysis),
    ...[...(reviewed ?? [])].map(([name, text]) => [name, reprinted(text)] as const),
  ]);
  const found = [...citable].filter(
    ([name, { value, aliases }]) =>
      value !== null && (filter === undefined ? !aliases : fold(name).includes(fold(filter))),
  );
  const listed = rankBy(found, ([, { aliases }]) => Number(!aliases));
  if (listed.length === 0) throw new InputError(`no figure's name holds "${filter}"`, folder.path);
  terminal.say(listed.map(([name, figure]) => `${`{{${name}}}`.padEnd(56)} ${figureText(figure)}`).join("\n"));
  if (filter === undefined)
    terminal.note(`Add a filter to search ncu's own metrics too, as in: ncu-digest figures ${folder.number} dram__`);
  return 0;
}

export function define({ command, terminal, finish }: Registry): void {
  command(
    "figures <digest> [filter]",
    "list the figures that a digest's notes can cite",
    "figures 0734 occupancy",
  ).action(async (digest, filter) => finish(await figures(terminal, digest, filter)));
}
