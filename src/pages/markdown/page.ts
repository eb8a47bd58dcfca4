import type { Analysis } from "../../study/analysis.js";
import { groupBy } from "../../support/collections.js";
import { fold } from "../../support/text.js";
import { analysisView, type Digest } from "../digest.js";
import type { Piece, ProseSection } from "../prose.js";
import { codeElement, escapeUrl } from "./escape.js";
import { figureText } from "./format.js";
import { figureMarkdown } from "./helpers.js";
import { type PageNotes, Templates } from "./templates.js";

function pieceMarkdown(piece: Piece): string {
  if (piece.kind === "typed") return piece.text;
  if (piece.kind === "code") return codeElement(piece.text);
  if (piece.kind === "figure") {
    const { figure, inHtml } = piece;
    return inHtml && figure.kind === "code" ? codeElement(figureText(figure)) : figureMarkdown(figure);
  }
  return piece.kind === "link" ? `[${piece.text}](${escapeUrl(piece.href)})` : escapeUrl(piece.href);
}

function markdownOf(pieces: Piece[]): string {
  return pieces
    .map(pieceMarkdown)
    .join("")
    .replace(/^(?:[ \t]*\n)+/, "")
    .trimEnd();
}

function pageNotes(sections: ProseSection[]): PageNotes {
  const waiting = groupBy(sections, ({ key }) => key);
  const take = (key: string): string => {
    const bodies = waiting.get(key)?.map(({ body }) => markdownOf(body)) ?? [];
    waiting.delete(key);
    return bodies.filter(Boolean).join("\n\n");
  };
  const withHeading = ([key, [{ heading }]]: [string, [ProseSection, ...ProseSection[]]]): string => {
    const body = take(key);
    return body === "" || key === "" ? body : `## ${markdownOf(heading).replaceAll("\n", " ")}\n\n${body}`;
  };
  return { take: (title) => take(fold(title)), rest: () => [...waiting].map(withHeading).filter(Boolean).join("\n\n") };
}

export function renderDigest(digest: Digest, templates: Templates): string {
  return templates.render("digest", digest, pageNotes(digest.front?.prose ?? []));
}

/** The page of `report` and `compare`, which have no project. */
export function renderAnalysis(analysis: Analysis): string {
  return renderDigest({ ...analysisView(analysis), front: null, charts: {} }, new Templates());
}
