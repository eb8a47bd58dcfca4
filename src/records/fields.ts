// The header of a hand-written record. Patterns read the Markdown, since remark on thousands of files takes many seconds.
import { parseDocument } from "yaml";
import { isMap } from "../project/yaml/fields.js";
import { fold } from "../support/text.js";
import { withoutBlocks } from "./page-scan.js";

/** Each value is Markdown, with one line for each item or paragraph. */
export type Fields = Partial<
  Record<"title" | "status" | "workstream" | "adrs" | "supersedes" | "supersededBy", string>
>;

const HEAD_CHARACTERS = 4000;
const KEYS = new Map<string, keyof Fields>([
  ["title", "title"],
  ["status", "status"],
  ["workstream", "workstream"],
  ["adr", "adrs"],
  ["adrs", "adrs"],
  ["supersedes", "supersedes"],
  ["supersededby", "supersededBy"],
]);
const FRONT_MATTER = /^\s*(?:<!--(?:(?!-->).)*-->\s*)*--- *\n(.*?\n)(?:---|\.\.\.) *(?:\n|$)/s;
const HEADING = /^# +(.+)|^(\S.*)\n=+$/m;
const LABEL = /(title|status|workstream|adrs?|super[sc]ede(?:s|d[ _-]by))[*_]* *(?:([:|])[*_]* *|$)/gim;
const NOTHING = /^[\s*_]*(?:none|nothing|n\/a)\b.*/is;
const ITEM = /^[ >]*(?:[-*+]|\d+\.) +/;
const NEW_BLOCK = /^[ >]*(?:$|[#|]|[-=]{3}|[*_]*[A-Za-z][\w -]{0,30}[*_]*:[*_]*(?: |$))/;

function keyOf(label: string): keyof Fields | undefined {
  return KEYS.get(
    fold(label)
      .replace("perced", "persed")
      .replace(/^related/, ""),
  );
}

/** Null where it is not valid YAML, as with a colon in an unquoted title. */
function frontMatterFields(source: string): Fields | null {
  const document = parseDocument(source, { schema: "failsafe", logLevel: "silent", uniqueKeys: false });
  if (document.errors.length > 0) return null;
  let content: unknown;
  try {
    content = document.toJS();
  } catch {
    return null;
  }
  const fields: Fields = {};
  for (const [label, value] of Object.entries(isMap(content) ? content : {})) {
    const key = keyOf(label);
    const items = [value].flat().filter((item) => typeof item === "string");
    const text = items.map((item) => item.trim().replace(/\s+/g, " ")).join("\n");
    if (key && !/^(?:|~|null)$/.test(text)) fields[key] = text;
  }
  return fields;
}

/** Rewrites a table of one row under a header with "Status" as `Status: value` lines. */
function withColumnsAsLines(head: string): string {
  if (!/status[*_ ]*\|/i.test(head)) return head;
  return head.replace(/^\|(.*\bstatus\b.*)\n\|[-:| ]+\n\|(.*)$(?!\n\|)/im, (_, titles: string, row: string) =>
    titles
      .split("|")
      .map((title, at) => `${title.trim()}: ${row.split("|")[at]?.trim() ?? ""}`)
      .join("\n"),
  );
}

/** An unindented line may as well start the text below the header, so the words must show that it goes on. */
function isWrapped(before: string, line: string): boolean {
  if (ITEM.test(line) || NEW_BLOCK.test(line)) return false;
  return (
    /^[ >]*(?:[a-z[(\d]|ADR|Research-)|^ /.test(line) ||
    /(?:^|[,;(—–-]|\b(?:by|and|on|in|[Ss]uper[sc]edes))$/.test(before)
  );
}

/** One at a time, since most values end at the first or second. */
function* linesOf(text: string): Generator<string, undefined> {
  for (let at = 0; at < text.length; ) {
    const end = text.indexOf("\n", at);
    yield text.slice(at, end < 0 ? undefined : end);
    at = end < 0 ? text.length : end + 1;
  }
}

/** The value that starts `rest`, with its wrapped lines and the list under it. A section also has later paragraphs. */
function valueAt(rest: string, lead: string, isSection: boolean): string {
  const lines = linesOf(rest);
  const first = lines.next().value ?? "";
  // Several bold fields or cells may share one line.
  const own = first.replace(/(?<=\S)\s+(?:[|·•] *)?\*\*[\w ]+(?::\*\*|\*\*:).*|\s*\|(?:\s.*|$)/, "");
  if (own !== first) return own;
  const depth = ITEM.test(lead) ? lead.search(/[^ >]/) : -1;
  const values = [first.trim()];
  let afterBlank = false;
  for (const line of lines) {
    const text = line.replace(/^[ >]+/, "").trim();
    const last = values.at(-1) ?? "";
    if (text === "" || (isSection && last === "" && /^[-=]{3,}$/.test(text))) afterBlank = true;
    else {
      const isItem = ITEM.test(line) && line.search(/[^ >]/) > depth && (isSection || depth >= 0 || values[0] === "");
      const isParagraph = isSection && (last === "" ? !text.startsWith("#") : /^\**(?:Super[sc]ede|Amend)/.test(text));
      if (isItem || isParagraph) values.push(text.replace(ITEM, ""));
      else if (!afterBlank && isWrapped(last, line)) values.splice(-1, 1, `${last} ${text}`);
      else break;
      afterBlank = false;
    }
  }
  return values.join("\n").trim();
}

/** A field is a bullet, a bold or plain line, a table row or a section. The first of each name counts. */
function markdownFields(head: string): Fields {
  const fields: Fields = {};
  for (const { 0: found, 1: label = "", 2: mark, index } of head.matchAll(LABEL)) {
    const key = keyOf(label);
    if (!key || fields[key]) continue;
    const lead = head.slice(head.lastIndexOf("\n", index) + 1, index).replace(/related $/i, "");
    if (key === "title" && lead + label !== "title") continue;
    const rest = head.slice(index + found.length);
    const isSection = /^#+ *$/.test(lead) || (lead === "" && /^\n[-=]{3,}/.test(rest));
    if (isSection || (mark && /^[ >]*(?:[-*+|] *)?[*_]*$|\*\*$/.test(lead)))
      fields[key] = valueAt(rest, lead, isSection);
  }
  return { title: HEADING.exec(head)?.slice(1).find(Boolean) ?? "", ...fields };
}

export function fieldsOf(text: string): Fields {
  const [block = "", yaml] = FRONT_MATTER.exec(text) ?? [];
  const front = yaml === undefined ? {} : frontMatterFields(yaml);
  const lines = front ? "" : `${yaml?.replace(/(?:^| )#(?: .*)?$/gm, "")}\n`;
  const head = lines + text.slice(block.length, block.length + HEAD_CHARACTERS);
  const fields = { ...markdownFields(withColumnsAsLines(withoutBlocks(head))), ...front };
  for (const key of Object.keys(fields) as (keyof Fields)[]) {
    const value = fields[key];
    if (value && key !== "title") fields[key] = value.replace(/~~.*?~~/g, "").replace(NOTHING, "");
  }
  return fields;
}
