// Prepares a template for Handlebars' compiler, the same way for the built-in ones and a project's own.
import Handlebars from "handlebars";
import { HELPERS } from "./helpers.js";
import type { Templates } from "./templates.js";

/** The helpers that `Templates` adds, since they need the page being made. */
const PAGE_HELPERS: (keyof Templates["helpers"])[] = [
  "include",
  "phrase",
  "markdown",
  "code-block",
  "notes",
  "other-notes",
  "$print",
];

export const HELPER_NAMES = [...Object.keys(Handlebars.helpers), ...Object.keys(HELPERS), ...PAGE_HELPERS];

const OPTIONS = { knownHelpers: Object.fromEntries(HELPER_NAMES.map((name) => [name, true])), knownHelpersOnly: true };

export type Call = Pick<hbs.AST.MustacheStatement, "path" | "params" | "loc"> & { hash?: hbs.AST.Hash };

export const nameOf = ({ path }: Call): string => String((path as hbs.AST.PathExpression).original);

/** Without arguments, `{{name}}` is a field unless a helper has that name. */
export function isHelperCall(call: Call): boolean {
  return call.params.length > 0 || call.hash !== undefined || HELPER_NAMES.includes(nameOf(call));
}

/** Handlebars escapes for HTML and has no setting for that, so `{{value}}` becomes `{{{$print value}}}`. */
class MarkdownEscaping extends Handlebars.Visitor {
  override MustacheStatement(mustache: hbs.AST.MustacheStatement): void {
    if (!mustache.escaped) return;
    const { path, loc } = mustache;
    Object.assign(mustache, {
      path: { type: "PathExpression", data: false, depth: 0, parts: ["$print"], original: "$print", loc },
      params: [isHelperCall(mustache) ? { ...mustache, type: "SubExpression" } : path],
      hash: undefined,
      escaped: false,
    });
  }
}

function escaping(source: string): hbs.AST.Program {
  const tree = Handlebars.parse(source);
  new MarkdownEscaping().accept(tree);
  return tree;
}

export const precompile = (source: string): string => String(Handlebars.precompile(escaping(source), OPTIONS));

export const compile = (source: string): HandlebarsTemplateDelegate => Handlebars.compile(escaping(source), OPTIONS);
