import { builtIn } from "virtual:templates";
import type { HelperOptions, RuntimeOptions } from "handlebars";
import Handlebars from "handlebars/runtime.js";
import { remember } from "../../support/collections.js";
import { asInputError, InputError } from "../../support/errors.js";
import { codeBlock } from "./escape.js";
import { FieldReader } from "./fields.js";
import { HELPERS, Markdown, printed } from "./helpers.js";
import { oneLine } from "./table-helpers.js";

const handlebars = Handlebars.create();

/** A project's own template. */
export interface OwnTemplate {
  path: string;
  render: HandlebarsTemplateDelegate;
}

/** People's sections, by folded heading. A template takes them where it wants them. */
export interface PageNotes {
  take(title: string): string;
  /** Those that no template took, with their headings. */
  rest(): string;
}

/** A project may word only some causes and cautions. The rest keep their built-in words. */
const NEVER_EMPTY = ["evidence", "advice", "roof", "notice", "blocker"];

const NO_NOTES: PageNotes = { take: () => "", rest: () => "" };
// Stands in for text that must keep its blank lines while the page around it is tidied. Escaping removes NULs.
const KEPT = /\0(\d+)\0/g;

/** Handlebars gives the line of a syntax error only in its message. */
function templateError(error: Error & { lineNumber?: number }, path: string): InputError {
  if (error instanceof InputError) return asInputError(error, path);
  const line = error.lineNumber ?? Number(/ on line (\d+)/.exec(error.message)?.[1]);
  return new InputError(`this template fails: ${error.message}`, path, line || undefined);
}

/** Handlebars would wrap every helper again on each call, although a page's helpers never change. */
function setUpOnce(template: HandlebarsTemplateDelegate, options: RuntimeOptions): HandlebarsTemplateDelegate {
  const hooked = template as HandlebarsTemplateDelegate & { _setup(options: RuntimeOptions): void };
  hooked._setup(options);
  hooked._setup = (): void => {};
  return template;
}

/** What Handlebars adds to a helper's options in a project's template. */
type Located = HelperOptions & { loc?: hbs.AST.SourceLocation };

export class Templates {
  private readonly compiled = new Map<string, HandlebarsTemplateDelegate>();
  private kept: (() => string)[] = [];
  private notes = NO_NOTES;
  private root: unknown;
  private fields = new FieldReader(null);

  readonly helpers = {
    ...HELPERS,
    include: (name: string, context: unknown, options: Located) =>
      new Markdown(`\n${this.run(name, context, options)}\n`),
    phrase: (name: string, context: unknown, options: Located) =>
      new Markdown(oneLine(this.run(name, context, options))),
    markdown: (text: string | null) => new Markdown(oneLine(text ?? "")),
    "code-block": (text: unknown, language: string) => this.keep(() => codeBlock(String(text), language)),
    notes: (title: string) => {
      const text = this.notes.take(title);
      return text === "" ? "" : this.keep(() => text);
    },
    "other-notes": () => this.keep(() => this.notes.rest()),
    // The compiler puts in the calls of these two.
    $print: printed,
    $field: (base: unknown, ...rest: unknown[]) =>
      this.fields.read(base, rest.slice(0, -1) as string[], (rest.at(-1) as Located).loc?.start.line),
  };

  constructor(private readonly overrides = new Map<string, OwnTemplate>()) {}

  render(name: string, model: unknown, notes = NO_NOTES): string {
    [this.kept, this.notes, this.root, this.fields] = [[], notes, model, new FieldReader(model)];
    // Whatever the templates do, no section of the notes is lost.
    const body = `${this.run(name, model)}${this.helpers["other-notes"]()}`;
    const texts = this.kept.map((text) => text());
    const page = body
      .replace(KEPT, (token, at) => (texts[at] ? token : ""))
      .replace(/ +$/gm, "")
      .replace(/\n{3,}/g, "\n\n")
      // An included part leaves a blank line, which would space out the whole list around it.
      .replace(/^( *- .*\n)\n(?=- )/gm, "$1")
      .trim();
    return `${page.replace(KEPT, (_, at) => texts[at] ?? "")}\n`;
  }

  /** A template's output as one line. */
  phrase(name: string, model: unknown): string {
    return oneLine(this.render(name, model));
  }

  private keep(text: () => string): Markdown {
    return new Markdown(`\n\n\0${this.kept.push(text) - 1}\0\n\n`);
  }

  private run(name: string, context: unknown, caller?: Located): string {
    const override = this.overrides.get(name);
    const options = { helpers: this.helpers, data: { ...caller?.hash, root: this.root } };
    if (override) {
      try {
        const text = override.render(context, options);
        if (text.trim() !== "" || !NEVER_EMPTY.includes(name)) return text;
      } catch (error) {
        throw templateError(error as Error, override.path);
      }
    }
    const code = builtIn[name]?.code;
    if (!code) throw new InputError(`there is no template "${name}"`, undefined, caller?.loc?.start.line);
    return remember(this.compiled, name, () => setUpOnce(handlebars.template(code()), options))(context, options);
  }
}
