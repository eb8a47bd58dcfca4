// Turns a template's text into code, the same way for the built-in ones and a project's own.
import Handlebars from "handlebars";
import { HELPERS } from "./helpers.js";
import type { Templates } from "./templates.js";

type Path = hbs.AST.PathExpression;
type Call = Pick<hbs.AST.SubExpression, "params" | "loc"> & { path: hbs.AST.Expression; hash?: hbs.AST.Hash };
/** Gives what stands in place of a field. `start` counts its leading parts that name a variable instead. */
type FieldRewrite = (path: Path, start: number, key: string) => hbs.AST.Expression;

interface Scope {
  variables: string[];
  /** The fields that the enclosing blocks have entered. */
  entered: string;
}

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

const ENTERING = ["each", "with", "table", "series", "slice"];

/** Known helpers halve the code, and a misspelt one is an error. */
const OPTIONS = {
  knownHelpers: Object.fromEntries([...Object.keys(HELPERS), ...PAGE_HELPERS].map((name) => [name, true])),
  knownHelpersOnly: true,
};

/** The part of Handlebars' compiler API that its types leave out. */
interface Extensible {
  JavaScriptCompiler: new () => {
    popStack(): unknown;
    appendToBuffer(code: unknown[]): unknown;
    pushSource(code: unknown): void;
  };
}

const handlebars = Handlebars.create() as typeof Handlebars & Extensible;
handlebars.JavaScriptCompiler = class Compiler extends handlebars.JavaScriptCompiler {
  readonly compiler = Compiler;

  /** `{{value}}` is printed by our helper, since Handlebars' own escaping is for HTML. */
  appendEscaped(): void {
    this.pushSource(this.appendToBuffer(["helpers.$print(", this.popStack(), ", {})"]));
  }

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

/** The same for two paths that lead to the same field. */
function fieldKey({ depth, data, parts }: Path, { entered }: Scope): string {
  return `${data ? "" : entered}${"../".repeat(depth)}${data ? "@" : ""}${parts.join(".")}`;
}

/** The field that a block makes its context, as in `#each rows` or `#table (slice rows 0 5)`. */
function subjectOf({ path, params }: Call): string {
  const [first] = params;
  if (!first || !ENTERING.includes((path as Path).original)) return "";
  return first.type === "SubExpression" ? subjectOf(first as hbs.AST.SubExpression) : `${(first as Path).original}/`;
}

function isHelper(name: string, { variables }: Scope): boolean {
  return Object.hasOwn(OPTIONS.knownHelpers, name) && !variables.includes(name);
}

/** Parses a template, with each field that it reads rewritten. */
function treeOf(source: string, rewrite: FieldRewrite): hbs.AST.Program {
  const expression = (node: hbs.AST.Expression, scope: Scope): hbs.AST.Expression => {
    if (node.type === "SubExpression") rewriteArguments(node as hbs.AST.SubExpression, scope);
    if (node.type !== "PathExpression") return node;
    const path = node as Path;
    const isVariable = path.data || scope.variables.includes(path.original.split(/[./]/)[0] ?? "");
    return path.parts.length > Number(isVariable) ? rewrite(path, Number(isVariable), fieldKey(path, scope)) : path;
  };
  const rewriteArguments = (call: Call, scope: Scope): void => {
    call.params = call.params.map((param) => expression(param, scope));
    for (const pair of call.hash?.pairs ?? []) pair.value = expression(pair.value, scope);
  };
  const printedValue = ({ path, params, hash, loc }: Call, scope: Scope): hbs.AST.Expression => {
    const name = String((path as Path).original);
    const head = path.type === "PathExpression" ? path : pathTo(name, loc);
    const call = { type: "SubExpression", path: head, params, hash, loc };
    return expression(isHelper(name, scope) || params.length > 0 || hash ? call : head, scope);
  };
  // `{{#field}}` has no argument to rewrite, so a block that prints nothing reads the field first.
  const sectionCheck = (statement: hbs.AST.Statement, scope: Scope): hbs.AST.Statement[] => {
    const { type, path, params, loc } = statement as hbs.AST.BlockStatement;
    if (type !== "BlockStatement" || params.length > 0 || isHelper(path.original, scope)) return [];
    const nothing = { type: "Program", body: [], loc };
    const check = { ...callOf("if", [path], loc), type, program: nothing, openStrip: {}, closeStrip: {} };
    return [check];
  };
  const walk = (program: hbs.AST.Program | undefined, outer: Scope): void => {
    if (!program) return;
    const scope = { ...outer, variables: [...outer.variables, ...(program.blockParams ?? [])] };
    program.body = program.body.flatMap((statement) => [...sectionCheck(statement, scope), statement]);
    for (const statement of program.body) {
      if (statement.type === "BlockStatement") {
        const block = statement as hbs.AST.BlockStatement;
        walk(block.program, { ...scope, entered: scope.entered + subjectOf(block) });
        rewriteArguments(block, scope);
        walk(block.inverse, scope);
      } else if (statement.type === "MustacheStatement") {
        const mustache = statement as hbs.AST.MustacheStatement;
        const value = printedValue(mustache, scope);
        if (value.type !== "SubExpression") continue;
        const { path, params, hash } = value as hbs.AST.SubExpression;
        Object.assign(mustache, { path, params, hash });
      }
    }
  };
  const tree = handlebars.parse(source);
  walk(tree, { variables: [], entered: "" });
  return tree;
}

function literal(value: string): hbs.AST.Expression {
  return { type: "StringLiteral", value, original: value } as hbs.AST.StringLiteral;
}

/** A built-in template as JavaScript, and the fields that it reads. */
export function precompile(source: string): { code: string; fields: string[] } {
  const fields = new Set<string>();
  const tree = treeOf(source, (path, _, key) => {
    fields.add(key);
    return path;
  });
  // Source positions would be half of the code.
  const bare: unknown = JSON.parse(JSON.stringify(tree, (key, value) => (key === "loc" ? undefined : value)));
  return { code: String(handlebars.precompile(bare, OPTIONS)), fields: [...fields] };
}

/** A project's template. Each field goes through `$field`, except those that the built-in one reads in the same way. */
export function compileChecked(source: string, trusted: string[]): HandlebarsTemplateDelegate {
  const tree = treeOf(source, (path, start, key) => {
    if (trusted.includes(key)) return path;
    const parts = path.parts.slice(0, start);
    const base = { ...path, parts, original: parts[0] ?? "this" };
    return callOf("$field", [base, ...path.parts.slice(start).map(literal)], path.loc);
  });
  return handlebars.compile(tree, OPTIONS);
}
