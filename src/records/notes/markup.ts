// MkDocs' parser is not remark, so whatever could start HTML, a link or code there is text unless it is known to be safe.
import { type Coverage, matchesIn, type Rewrite, type Span } from "./spans.js";

const HARMLESS_TAG = /<\/?(?:br|hr|sub|sup|kbd|b|i|em|strong|code) ?\/?>/g;
const AUTOLINK = /<(?:https?:\/\/[^\s<>`[\]|\\"]+|(?:mailto:)?\w[\w.+-]*@[\w.-]+)>/g;
const FOLD_OR_HEADING = /<(\/?)(details|summary)(?: open)? ?>|^ {0,3}(?:#|[=-]+ *$)/gm;
// An escape, a tag, code, a link's destination, or a list of attributes.
const ACTIVE = /\\[\\<`{]|[<`]|~(?=~~)|(?<=\])[(:]|\{(?=[^\n=]{0,200}=|[^\n=]{201})/g;

/** The tags of each `<details>` and `<summary>` that ends in its own section. MkDocs reads no Markdown between them. */
export function foldsIn(source: string, hidden: Coverage): { open: Span; close: Span }[] {
  const folds: { open: Span; close: Span }[] = [];
  let waiting: { name: string; open: Span }[] = [];
  for (const [[, slash, name], span] of matchesIn(source, FOLD_OR_HEADING)) {
    if (hidden.holds(span)) continue;
    const last = waiting.at(-1);
    if (name === undefined) waiting = source.startsWith("###", span.start) ? waiting : [];
    else if (!slash) waiting.push({ name, open: span });
    else if (last?.name === name) {
      folds.push({ open: last.open, close: span });
      waiting.pop();
    }
  }
  return folds;
}

export function harmlessTags(source: string): Span[] {
  return [HARMLESS_TAG, AUTOLINK].flatMap((pattern) => Array.from(matchesIn(source, pattern), ([, span]) => span));
}

/** An entity for each active character that is not `vouched` for. */
export function escapesIn(source: string, vouched: Coverage): Rewrite[] {
  const escapes: Rewrite[] = [];
  for (const [[typed], span] of matchesIn(source, ACTIVE)) {
    if (vouched.holds(span) || typed === "\\\\" || typed === "\\{") continue;
    const text = typed.endsWith("<") ? "&lt;" : `&#${typed.charCodeAt(typed.length - 1)};`;
    escapes.push({ kind: "rewrite", text, ...span });
  }
  return escapes;
}
