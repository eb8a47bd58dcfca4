import { HELPERS } from "./helpers.js";

/** The helpers that `Templates` adds, since they need the page being made. */
export const PAGE_HELPERS = ["include", "phrase", "markdown", "code-block", "notes", "other-notes"] as const;

/** The same for built-in templates and a project's own. Known helpers halve the code, and a misspelt one is an error. */
export const COMPILE_OPTIONS = {
  knownHelpers: Object.fromEntries([...Object.keys(HELPERS), ...PAGE_HELPERS].map((name) => [name, true])),
  knownHelpersOnly: true,
};
