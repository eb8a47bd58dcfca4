import type { HelperDelegate, HelperOptions } from "handlebars";
import type { Figure } from "../../model/figure.js";
import { type Setting, settingText } from "../../model/setting.js";
import { codeSpan, escapeText, escapeUrl } from "./escape.js";
import * as format from "./format.js";
import { oneLine, tableHelpers } from "./table-helpers.js";

/** Markdown that is not escaped again. */
export class Markdown {
  constructor(private readonly text: string) {}

  toString(): string {
    return this.text;
  }
}

/** What `{{value}}` prints: text stays text unless a helper made it Markdown. */
export function printed(value: unknown): string {
  if (value === null || value === undefined) return "";
  return value instanceof Markdown ? value.toString() : escapeText(String(value));
}

export function figureMarkdown(figure: Figure): string {
  const text = format.figureText(figure);
  return figure.kind === "code" ? codeSpan(text) : escapeText(text).replace(/^&#43;/, "+");
}

function numberHelper(formatter: (value: number) => string): HelperDelegate {
  return (value: unknown) =>
    typeof value === "number" && Number.isFinite(value) ? new Markdown(formatter(value).replace("<", "&lt;")) : "";
}

function joined(items: string[], { separator = ", ", last = " and " }: { separator?: string; last?: string }): string {
  return items.length < 2 ? items.join("") : items.slice(0, -1).join(separator) + last + items.at(-1);
}

/** How many items each kind of list in a sentence names. */
export const LIST_LENGTHS = { couple: 2, few: 3, several: 10, series: Number.POSITIVE_INFINITY };

/** `a, b and c`, from the items that print something, and cut short with "n more". */
function listHelper(usualMost: number): HelperDelegate {
  return (items: unknown[] | undefined, options: HelperOptions) => {
    const [all, most] = [items ?? [], options.hash.most ?? usualMost];
    const shown = all.length > most + 1 ? all.slice(0, most) : all;
    const texts = shown.map((item) => oneLine(options.fn(item))).filter(Boolean);
    return joined(shown === all ? texts : [...texts, `${all.length - most} more`], options.hash);
  };
}

/** Handlebars passes its options after the arguments. */
const operands = (all: unknown[]): unknown[] => all.slice(0, -1);
const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));

const numbers = {
  time: format.time,
  percent: format.percent,
  estimate: format.estimate,
  count: format.count,
  waves: format.waves,
  change: format.change,
  magnitude: format.magnitude,
  signed: format.signed,
  ratio: format.ratio,
  exact: format.exact,
  kibibytes: format.kibibytes,
  whole: (value: number) => format.fixed(value, 0),
  decimal: (value: number) => format.fixed(value, 1),
  multiple: (value: number) => `${format.fixed(value, value < 2 ? 2 : 1)}×`,
  factor: (value: number) => format.figureText({ value, kind: "factor" }),
  bytes: (value: number) => format.figureText({ value, kind: "bytes" }),
  frequency: (value: number) => format.figureText({ value, kind: "frequency" }),
};

export const HELPERS: Record<string, HelperDelegate> = {
  // A helper hides a field of the same name, so the number formats carry a prefix.
  ...Object.fromEntries(Object.entries(numbers).map(([name, formatter]) => [`as-${name}`, numberHelper(formatter)])),
  "as-shape": (dimensions: number[] | null) => (dimensions ? format.shape(dimensions) : ""),
  "as-setting": (setting: Setting | null) => (setting ? new Markdown(codeSpan(settingText(setting))) : ""),
  "as-figure": (figure: Figure | null) => new Markdown(figure ? figureMarkdown(figure) : ""),
  ...tableHelpers(printed),

  code: (...parts: unknown[]) => new Markdown(codeSpan(operands(parts).join(""))),
  link: (text: unknown, href: string | null) =>
    new Markdown(href ? `[${printed(text)}](${escapeUrl(href)})` : printed(text)),
  concat: (...parts: unknown[]) => new Markdown(operands(parts).map(printed).join("")),
  capitalise: (text: unknown) => new Markdown(printed(text).replace(/^./, (letter) => letter.toUpperCase())),
  /** `a → b`, or just `a` when nothing changed. */
  arrow: (a: unknown, b: unknown) =>
    new Markdown(printed(a) === printed(b) ? printed(a) : `${printed(a) || "?"} → ${printed(b) || "?"}`),
  plural: (amount: number | null, one: string, many: unknown) =>
    `${format.count(amount ?? 0)} ${amount === 1 ? one : typeof many === "string" ? many : `${one}s`}`,

  // Handlebars takes 0 as false; a figure of 0 is still known.
  known: (value: unknown) => value !== null && value !== undefined,
  is: (value: unknown, ...choices: unknown[]) => operands(choices).includes(value),
  above: (a: unknown, b: unknown) => typeof a === "number" && typeof b === "number" && a > b,
  both: (...values: unknown[]) => operands(values).every(isSet),
  either: (...values: unknown[]) => operands(values).find(isSet) ?? operands(values).at(-1),
  not: (value: unknown) => !isSet(value),
  slice: (items: unknown[] | undefined, start: number, end: unknown) =>
    items?.slice(start, typeof end === "number" ? end : undefined),
  minus: (a: number, b: number) => a - b,

  /** One part of a cause's template, which `phrase id this part="name"` asks for. */
  part(this: unknown, name: string, options: HelperOptions) {
    return options.data.part === name ? options.fn(this) : "";
  },
  /** The text, or the block if the text is empty. */
  "or-else"(this: unknown, text: unknown, options: HelperOptions) {
    return printed(text) || options.fn(this);
  },
  /** Joins its lines into one, so that a long sentence can be laid out in the template. */
  line(this: unknown, options: HelperOptions) {
    const text = oneLine(options.fn(this));
    return text === "" ? "" : `${text}\n`;
  },
  ...Object.fromEntries(Object.entries(LIST_LENGTHS).map(([name, most]) => [name, listHelper(most)])),
  /** A heading and its body, or nothing if the body is empty. */
  section(this: unknown, title: unknown, options: HelperOptions) {
    const body = options.fn(this).trim();
    return body === "" ? "" : `\n${"#".repeat(options.hash.level ?? 2)} ${printed(title)}\n\n${body}\n\n`;
  },
  /** A body that the reader can open, or nothing if it is empty. Keep headings out of it: a link cannot open it. */
  fold(this: unknown, summary: unknown, options: HelperOptions) {
    const body = options.fn(this).trim();
    // A summary is HTML, where Markdown's backslashes would show.
    const title = printed(summary).replace(/\\(.)/g, (_, character: string) => `&#${character.charCodeAt(0)};`);
    return body === "" ? "" : `\n<details markdown>\n<summary>${title}</summary>\n\n${body}\n\n</details>\n\n`;
  },
  /** Numbers the lines of its body as an ordered list. */
  numbered(this: unknown, options: HelperOptions) {
    const lines = options
      .fn(this)
      .split("\n")
      .filter((line) => line.trim() !== "");
    return lines.map((line, at) => `${at + 1}. ${line}\n`).join("");
  },
};
