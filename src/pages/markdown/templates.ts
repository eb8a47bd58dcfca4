import { builtIn } from "virtual:templates";
import type { HelperDelegate, HelperOptions } from "handlebars";
import Handlebars from "handlebars/runtime.js";
import { remember } from "../../support/collections.js";
import { asInputError, InputError } from "../../support/errors.js";
import { codeBlock } from "./escape.js";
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
export function templateError(error: Error & { lineNumber?: number }, path: string): InputError {
  if (error instanceof InputError) return asInputError(error, path);
  const line = error.lineNumber ?? Number(/ on line (\d+)/.exec(error.message)?.[1]);
  return new InputError(`this template fails: ${error.message}`, path, line || undefined);
}

export class Templates {
  private readonly compiled = new Map<string, (context: unknown, data: object) => string>();
  private kept: (() => string)[] = [];
  private notes = NO_NOTES;
  private root: unknown;

  readonly helpers = {
    ...HELPERS,
    include: (name: string, context: unknown, options: HelperOptions) =>
      new Markdown(`\n${this.run(name, context, options)}\n`),
    phrase: (name: string, context: unknown, options: HelperOptions) =>
      new Markdown(oneLine(this.run(name, context, options))),
    markdown: (text: string | null) => new Markdown(oneLine(text ?? "")),
    "code-block": (text: unknown, language: string) => this.keep(() => codeBlock(String(text), language)),
    notes: (title: string) => {
      const text = this.notes.take(title);
      return text === "" ? "" : this.keep(() => text);
    },
    "other-notes": () => this.keep(() => this.notes.rest()),
    $print: printed,
  };

  constructor(private readonly overrides = new Map<string, OwnTemplate>()) {}

  render(name: string, model: unknown, notes = NO_NOTES): string {
    [this.kept, this.notes, this.root] = [[], notes, model];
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

  private run(name: string, context: unknown, caller?: HelperOptions): string {
    const override = this.overrides.get(name);
    const data = { ...caller?.hash, root: this.root };
    if (override) {
      try {
        const text = override.render(context, { helpers: this.helpers, data });
        if (text.trim() !== "" || !NEVER_EMPTY.includes(name)) return text;
      } catch (error) {
        throw templateError(error as Error, override.path);
      }
    }
    return remember(this.compiled, name, () => this.builtIn(name))(context, data);
  }

  /** Handlebars wraps each helper that it is given on every call, so a template gets only those that it uses. */
  private builtIn(name: string): (context: unknown, data: object) => string {
    const found = builtIn[name];
    if (!found) throw new InputError(`there is no template "${name}"`);
    const render = handlebars.template(found.code());
    const all: [string, HelperDelegate][] = Object.entries(this.helpers);
    const helpers = Object.fromEntries(all.filter(([helper]) => found.helpers.includes(helper)));
    return (context, data) => render(context, { helpers, data });
  }
}
