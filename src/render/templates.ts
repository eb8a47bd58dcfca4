import builtIn from "virtual:templates";
import type { HelperOptions } from "handlebars";
import Handlebars from "handlebars/runtime.js";
import { remember } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import type { PAGE_HELPERS } from "./compile-options.js";
import { codeBlock } from "./escape.js";
import { HELPERS, Markdown, printed } from "./helpers.js";
import { oneLine } from "./table-helpers.js";

// Handlebars has no setting for its escaping, and its own is for HTML.
Handlebars.Utils.escapeExpression = printed;

export const TEMPLATE_NAMES = Object.keys(builtIn);

/** A project's own template, precompiled. */
export interface Override {
  path: string;
  render: HandlebarsTemplateDelegate;
}

/** People's sections, by folded heading. A template takes them where it wants them. */
export interface PageNotes {
  take(title: string): string;
  /** Those that no template took, with their headings. */
  rest(): string;
}

const NO_NOTES: PageNotes = { take: () => "", rest: () => "" };
// Stands in for text that must keep its blank lines while the page around it is tidied. Escaping removes NULs.
const KEPT = /\0(\d+)\0/g;

export class Templates {
  private readonly compiled = new Map<string, HandlebarsTemplateDelegate>();
  private kept: (() => string)[] = [];
  private notes = NO_NOTES;
  private root: unknown;

  private readonly helpers = {
    ...HELPERS,
    include: (name: string, context: unknown, options: HelperOptions) =>
      new Markdown(`\n${this.run(name, context, options.hash)}\n`),
    phrase: (name: string, context: unknown, options: HelperOptions) =>
      new Markdown(oneLine(this.run(name, context, options.hash))),
    markdown: (text: string | null) => new Markdown(oneLine(text ?? "")),
    "code-block": (text: unknown, language: string) => this.keep(() => codeBlock(String(text), language)),
    notes: (title: string) => {
      const text = this.notes.take(title);
      return text === "" ? "" : this.keep(() => text);
    },
    "other-notes": () => this.keep(() => this.notes.rest()),
  } satisfies Record<(typeof PAGE_HELPERS)[number], unknown>;

  constructor(private readonly overrides = new Map<string, Override>()) {}

  render(name: string, model: unknown, notes = NO_NOTES): string {
    [this.kept, this.notes, this.root] = [[], notes, model];
    // Whatever the templates do, no section of the notes is lost.
    const body = `${this.run(name, model, {})}${this.helpers["other-notes"]()}`;
    const texts = this.kept.map((text) => text());
    const page = body
      .replace(KEPT, (token, at) => (texts[at] ? token : ""))
      .replace(/ +$/gm, "")
      .replace(/\n{3,}/g, "\n\n")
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

  private run(name: string, context: unknown, given: object): string {
    const override = this.overrides.get(name);
    const options = { helpers: this.helpers, data: { ...given, root: this.root } };
    if (!override && !Object.hasOwn(builtIn, name)) throw new Error(`there is no template "${name}"`);
    if (!override)
      return remember(this.compiled, name, () => Handlebars.template(builtIn[name] as TemplateSpecification))(
        context,
        options,
      );
    try {
      return override.render(context, options);
    } catch (error) {
      throw error instanceof InputError
        ? error
        : new InputError(`this template fails: ${(error as Error).message}`, override.path);
    }
  }
}
