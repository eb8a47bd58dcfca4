// Follows the templates from each page down with the types of the views, so a wrong field shows before a page reads it.
import Handlebars from "handlebars";
import { remember } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { suggest } from "../../support/suggest.js";
import { type Call, HELPER_NAMES, isHelperCall, nameOf } from "./compiler.js";
import { LIST_LENGTHS } from "./helpers.js";
import { templateError } from "./templates.js";
import { fieldNamesOf, fieldOf, itemsOf, literalsOf, PAGE_VIEWS, type Type, unionOf } from "./view-types.js";

export interface TemplateFile {
  path: string;
  source: string;
}

interface Scope {
  path: string;
  /** `this` first, then `../` and so on. */
  contexts: Type[];
  /** Block parameters, and data with its `@`. */
  variables: Record<string, Type>;
}

const ENTERS_ITEMS = ["each", "table", ...Object.keys(LIST_LENGTHS)];

class FieldCheck {
  readonly trees = new Map<string, hbs.AST.Program>();
  /** Null once a place has been right: a phrase serves several views, and a field need be in only one of them. */
  readonly faults = new Map<object, InputError | null>();
  private readonly visited = new Set<string>();

  constructor(private readonly files: Map<string, TemplateFile>) {}

  template(name: string, context: Type, variables: Scope["variables"]): void {
    const [file, key] = [this.files.get(name), JSON.stringify([name, context, variables])];
    if (!file || this.visited.has(key)) return;
    this.visited.add(key);
    const tree = remember(this.trees, name, () => {
      try {
        return Handlebars.parse(file.source);
      } catch (error) {
        throw templateError(error as Error, file.path);
      }
    });
    this.program(tree, { path: file.path, contexts: [context], variables });
  }

  private judge(node: { loc: Call["loc"] }, { path }: Scope, fault: string | null): void {
    if (fault === null || !this.faults.has(node))
      this.faults.set(node, fault === null ? null : new InputError(fault, path, node.loc.start.line));
  }

  private program(program: hbs.AST.Program | undefined, scope: Scope): void {
    for (const statement of program?.body ?? []) {
      if (statement.type === "MustacheStatement") this.call(statement as hbs.AST.MustacheStatement, scope);
      if (statement.type === "BlockStatement") this.block(statement as hbs.AST.BlockStatement, scope);
    }
  }

  private block(block: hbs.AST.BlockStatement, scope: Scope): void {
    const [name, value] = [nameOf(block), this.call(block, scope)];
    const subject = block.params[0] ? this.value(block.params[0], scope) : value;
    const entered = ENTERS_ITEMS.includes(name)
      ? itemsOf(subject)
      : name === "with"
        ? subject
        : !isHelperCall(block) && unionOf([value, fieldOf(value, "0"), scope.contexts[0] ?? []]);
    const parameters = (block.program?.blockParams ?? []).map((one, at) => [one, (at === 0 && entered) || ["plain"]]);
    const asked = scope.variables["@part"] ?? [];
    if (name !== "part" || asked.includes("plain") || subject.some((part) => asked.includes(part)))
      this.program(block.program, {
        ...scope,
        contexts: entered ? [entered, ...scope.contexts] : scope.contexts,
        variables: { ...scope.variables, ...Object.fromEntries(parameters) },
      });
    this.program(block.inverse, scope);
  }

  private call(call: Call, scope: Scope): Type {
    const name = nameOf(call);
    if (!isHelperCall(call) || Object.hasOwn(scope.variables, name)) return this.value(call.path, scope);
    const given = call.params.map((param) => this.value(param, scope));
    const named = (call.hash?.pairs ?? []).map(({ key, value }) => [`@${key}`, this.value(value, scope)]);
    const [first = [], second = []] = given;
    if (!HELPER_NAMES.includes(name))
      this.judge(call, scope, `there is no helper "${name}".${suggest(name, HELPER_NAMES)}`);
    if (name === "include" || name === "phrase")
      for (const target of literalsOf(first)) {
        this.judge(call, scope, this.files.has(target) ? null : `there is no template "${target}".`);
        this.template(target, second, { ...Object.fromEntries(named), "@root": scope.variables["@root"] });
      }
    return name === "either" ? unionOf(given) : name === "slice" ? first : [name === "lookup" ? "any" : "plain"];
  }

  private value(node: hbs.AST.Expression, scope: Scope): Type {
    if (node.type === "SubExpression") return this.call(node as hbs.AST.SubExpression, scope);
    if (node.type === "StringLiteral") return [`'${(node as hbs.AST.StringLiteral).value}`];
    if (node.type !== "PathExpression") return ["plain"];
    const { data, depth, parts, original } = node as hbs.AST.PathExpression;
    const head = data ? `@${parts[0]}` : (original.split(/[./]/)[0] ?? "");
    const isVariable = data || Object.hasOwn(scope.variables, head);
    let type = isVariable ? (scope.variables[head] ?? ["any"]) : (scope.contexts[depth] ?? ["plain"]);
    // An empty type follows from a fault that has been noted already.
    if (type.length === 0) return type;
    for (const name of parts.slice(Number(isVariable))) {
      const hint = (): string => suggest(name, fieldNamesOf(type));
      const field = fieldOf(type, name);
      if (field.length === 0) {
        if (!this.faults.has(node)) this.judge(node, scope, `there is no field "${name}" here.${hint()}`);
        return field;
      }
      type = field;
    }
    this.judge(node, scope, null);
    return type;
  }
}

/** Each field, helper or template that is named and does not exist, and the templates that no page reaches. */
export function checkFields(files: Map<string, TemplateFile>): { faults: InputError[]; unused: string[] } {
  const check = new FieldCheck(files);
  for (const [page, view] of Object.entries(PAGE_VIEWS)) check.template(page, view, { "@root": view });
  return {
    faults: [...check.faults.values()].filter((fault) => fault !== null),
    unused: [...files.keys()].filter((name) => !check.trees.has(name)),
  };
}
