import type { Notes } from "../records/notes/notes.js";

/** A figure that notes ask for. `0734:gain.duration` is one of another digest. */
export interface Citation {
  digest: string | null;
  name: string;
}

const FOREIGN = /^(?:Research-)?(\d+(?:-[\w.-]+)?): *(.+)$/i;

export function readCitation(typed: string): Citation {
  const [, digest = null, name = typed] = FOREIGN.exec(typed) ?? [];
  return { digest, name };
}

export function citationsIn(notes: Notes | null): Citation[] {
  return notes?.marks.flatMap((mark) => (mark.kind === "citation" ? [readCitation(mark.name)] : [])) ?? [];
}

/** Any tail of a cited name may be a metric, since metric names hold dots too. */
export function metricsCitedBy(name: string): string[] {
  return name.split(".").map((_, at, parts) => parts.slice(at).join("."));
}
