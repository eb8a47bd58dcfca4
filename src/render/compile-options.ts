/** The same for built-in templates and for a project's own. */
export const COMPILE_OPTIONS = { preventIndent: true };
