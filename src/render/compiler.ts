// Turns a template's text into code, the same way for the built-in ones and a project's own.
import Handlebars from "handlebars";
import { HELPERS } from "./helpers.js";
import type { Templates } from "./templates.js";

type Path = hbs.AST.PathExpression;
type Call = Pick<hbs.AST.SubExpression, "params" | "loc"> & { path: hbs.AST.Expression; hash?: hbs.AST.Hash };
/** Gives what stands in place of a field. `start` counts its leading parts that name a variable instead. */
type FieldRewrite = (path: Path, start: number) => hbs.AST.Expression;

/** The helpers that `Templates` adds, since they need the page being made. */
const PAGE_HELPERS: (keyof Templates["helpers"])[] = [
  "include",
  "phrase",
  "markdown",
  "code-block",
  "notes",
  "other-notes",
  "$print",
  "$field",
];

/** Known helpers halve the code, and a misspelt one is an error. */
const OPTIONS = {
  knownHelpers: Object.fromEntries([...Object.keys(HELPERS), ...PAGE_HELPERS].map((name) => [name, true])),
  knownHelpersOnly: true,
};

/** The part of Handlebars' compiler API that its types leave out. */
interface Extensible {
  JavaScriptCompiler: new () => object;
}

const handlebars = Handlebars.create() as typeof Handlebars & Extensible;
handlebars.JavaScriptCompiler = class Compiler extends handlebars.JavaScriptCompiler {
  readonly compiler = Compiler;

  /** Without the fallback for old runtimes, which would be a third of the code. */
  lookupPropertyFunctionVarDeclaration(): string {
    return "lookupProperty = container.lookupProperty";
  }
};

function pathTo(name: string, loc: Path["loc"]): Path {
  return { type: "PathExpression", data: false, depth: 0, parts: [name], original: name, loc };
}

function callOf(name: string, params: hbs.AST.Expression[], loc: Path["loc"]): hbs.AST.SubExpression {
  return { type: "SubExpression", path: pathTo(name, loc), params, loc } as hbs.AST.SubExpression;
}

function fieldKey({ depth, data, parts }: Path): string {
  return `${"../".repeat(depth)}${data ? "@" : ""}${parts.join(".")}`;
}

/** Parses a template, and has each `{{value}}` printed by our helper, since Handlebars' own escaping is for HTML. */
function treeOf(source: string, rewrite: FieldRewrite): hbs.AST.Program {
  const expression = (node: hbs.AST.Expression, variables: string[]): hbs.AST.Expression => {
    if (node.type === "SubExpression") rewriteArguments(node as hbs.AST.SubExpression, variables);
    if (node.type !== "PathExpression") return node;
    const path = node as Path;
    const isVariable = path.data || variables.includes(path.original.split(/[./]/)[0] ?? "");
    return path.parts.length > Number(isVariable) ? rewrite(path, Number(isVariable)) : path;
  };
  const rewriteArguments = (call: Call, variables: string[]): void => {
    call.params = call.params.map((param) => expression(param, variables));
    for (const pair of call.hash?.pairs ?? []) pair.value = expression(pair.value, variables);
  };
  const printedValue = ({ path, params, hash, loc }: Call, variables: string[]): hbs.AST.Expression => {
    const name = String((path as Path).original);
    const head = path.type === "PathExpression" ? path : pathTo(name, loc);
    const isHelper = Object.hasOwn(OPTIONS.knownHelpers, name) && !variables.includes(name);
    const call = { type: "SubExpression", path: head, params, hash, loc };
    return expression(isHelper || params.length > 0 || hash ? call : head, variables);
  };
  const walk = (program: hbs.AST.Program | undefined, outer: string[]): void => {
    const variables = [...outer, ...(program?.blockParams ?? [])];
    for (const statement of program?.body ?? []) {
      if (statement.type === "BlockStatement") {
        const block = statement as hbs.AST.BlockStatement;
        rewriteArguments(block, variables);
        walk(block.program, variables);
        walk(block.inverse, variables);
      } else if (statement.type === "MustacheStatement") {
        const mustache = statement as hbs.AST.MustacheStatement;
        const value = printedValue(mustache, variables);
        const printer = callOf("$print", [value, literal(mustache.escaped)], mustache.loc);
        Object.assign(mustache, { path: printer.path, params: printer.params, hash: undefined, escaped: false });
      }
    }
  };
  const tree = handlebars.parseWithoutProcessing(source);
  walk(tree, []);
  return tree;
}

function literal(value: string | boolean): hbs.AST.Expression {
  const type = typeof value === "string" ? "StringLiteral" : "BooleanLiteral";
  return { type, value, original: value } as unknown as hbs.AST.Expression;
}

/** A built-in template as JavaScript, and the fields that it reads. */
export function precompile(source: string): { code: string; fields: string[] } {
  const fields = new Set<string>();
  const tree = treeOf(source, (path) => {
    fields.add(fieldKey(path));
    return path;
  });
  // Source positions would be half of the code.
  const bare: unknown = JSON.parse(JSON.stringify(tree, (key, value) => (key === "loc" ? undefined : value)));
  return { code: String(handlebars.precompile(bare, OPTIONS)), fields: [...fields] };
}

/** A project's template. Each field goes through `$field`, except those that the built-in one reads in the same way. */
export function compileChecked(source: string, trusted: string[]): HandlebarsTemplateDelegate {
  const tree = treeOf(source, (path, start) => {
    if (trusted.includes(fieldKey(path))) return path;
    const parts = path.parts.slice(0, start);
    const base = { ...path, parts, original: parts[0] ?? "this" };
    return callOf("$field", [base, ...path.parts.slice(start).map(literal)], path.loc);
  });
  return handlebars.compile(tree, OPTIONS);
}
