import { projectTemplates } from "../pages/markdown/overrides.js";
import { Templates } from "../pages/markdown/templates.js";
import type { Project } from "../project/config.js";
import { asInputError, InputError } from "../support/errors.js";
import { wordsDigests } from "./standing/settings.js";

export interface Wording {
  /** The built-in ones, where the project's own have a fault. No page is made from them then. */
  templates: Templates;
  warnings: InputError[];
  fault: InputError | null;
}

export async function loadWording(project: Project): Promise<Wording> {
  try {
    return { ...(await projectTemplates(project)), fault: null };
  } catch (error) {
    return { templates: new Templates(), warnings: [], fault: asInputError(error, project.config.templates) };
  }
}

/** Adds what the fault means for a project whose pages another release made. */
export function faultForOlderPages({ reason, file = "", line }: InputError): InputError {
  const keep = ' After that, run "ncu-digest build --keep", or the pages of older releases are analysed again.';
  const advice = `Until it is mended, no page is made, not even the index.${wordsDigests(file) ? keep : ""}`;
  return new InputError(`${reason} ${advice}`, file, line);
}
