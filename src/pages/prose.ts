import type { Figure } from "../model/figure.js";
import type { Project } from "../project/config.js";
import type { DataFolder } from "../project/data-folders.js";
import { mentionedRecord, type OwnLinks } from "../records/mentions.js";
import { type Attachment, destinationOf } from "../records/note-links.js";
import type { Mark } from "../records/notes/marks.js";
import type { Notes } from "../records/notes/notes.js";
import type { Span } from "../records/notes/spans.js";
import { hrefFrom } from "../records/record-link.js";
import type { DocRecord } from "../records/records.js";
import type { Place, Resolver } from "../records/resolver.js";
import { labelsOf } from "../study/analysis.js";
import { readCitation } from "../study/citations.js";
import { figuresOf } from "../study/figures.js";
import type { Study } from "../study/from-folder.js";
import type { Studies } from "../study/studies.js";
import { asInputError, InputError } from "../support/errors.js";
import { suggest } from "../support/suggest.js";

/** People's text as typed, and what the page puts in its place here and there. */
export type Piece =
  | { kind: "typed"; text: string }
  | { kind: "figure"; figure: Figure; inHtml: boolean }
  | { kind: "link"; text: string; href: string }
  | { kind: "destination"; href: string }
  | { kind: "code"; text: string };

export interface ProseSection {
  key: string;
  heading: Piece[];
  body: Piece[];
}

export interface Prose {
  sections: ProseSection[];
  mentioned: DocRecord[];
  attachments: Attachment[];
  /** The figures of other digests, as `folder:name`. */
  cited: Map<string, Figure>;
}

/** What one digest's links and citations can lead to. */
export interface LinkTargets {
  project: Project;
  studies: Studies;
  resolver: Resolver;
  /** A figure of another digest, with the reason to doubt it if there is one. */
  figureOf(source: DataFolder, name: string): Promise<{ figure?: Figure | undefined; doubt?: string }>;
}

/** What a digest's prose is resolved against. */
export interface ProseContext extends LinkTargets {
  study: Study;
  own: OwnLinks;
}

async function citedFigure(
  citation: string,
  place: Place,
  { study: own, studies, resolver, figureOf }: ProseContext,
  { cited }: Prose,
): Promise<Figure> {
  const { digest, name } = readCitation(citation);
  const source = digest === null ? own.folder : resolver.citedFolder(digest, place);
  const isOwn = source.id === own.folder.id;
  const { figure, doubt } = isOwn
    ? { figure: await studies.figure(source, name), doubt: "" }
    : await figureOf(source, name);
  if (figure?.value === null) throw new InputError(`{{${citation}}} has no value in these captures`);
  if (doubt) resolver.warnings.push(place(`{{${citation}}}: ${doubt}`));
  if (figure && !isOwn) cited.set(`${source.id}:${name}`, figure);
  if (figure) return figure;
  const study = await studies.of(source);
  const figures = figuresOf(study.analysis);
  // Metrics that nobody asked for were not read, so their names come from the files' labels.
  const labels = labelsOf(study.analysis.series);
  const prefix = [...figures.values()].find(({ aliases }) => aliases && name.startsWith(aliases.prefix))?.aliases
    ?.prefix;
  const valid = [...figures.keys(), ...(prefix ? labels.map((label) => prefix + label) : [])].filter(
    (other) => other !== name,
  );
  throw new InputError(
    `there is no figure {{${citation}}}.${suggest(name, valid)} "ncu-digest figures ${study.folder.number}" lists them all.`,
  );
}

async function piecesFor(mark: Mark, notes: Notes, context: ProseContext, prose: Prose): Promise<Piece[]> {
  const { project, study, resolver } = context;
  const text = notes.source.slice(mark.start, mark.end);
  const typed: Piece[] = [{ kind: "typed", text }];
  const place: Place = (reason) => new InputError(reason, notes.path, notes.lineAt(mark.start));
  switch (mark.kind) {
    case "rewrite":
      return [{ kind: "typed", text: mark.text }];
    case "code":
      return [{ kind: "code", text: mark.text }];
    case "citation":
      return [{ kind: "figure", figure: await citedFigure(mark.name, place, context, prose), inHtml: mark.inHtml }];
    case "pull-request":
      return project.config.repository
        ? [{ kind: "link", text, href: `${project.config.repository}/pull/${mark.number}` }]
        : typed;
    case "destination": {
      const { href, attachment, warning } = destinationOf(mark.url, project, study.folder);
      if (attachment) prose.attachments.push(attachment);
      if (warning) resolver.warnings.push(place(warning));
      return [{ kind: "destination", href }];
    }
    case "mention": {
      const mention = mentionedRecord(mark.reference, place, context.own, resolver);
      if (!mention) return typed;
      prose.mentioned.push(mention.record);
      const cut = text.length - mention.suffix;
      return [
        { kind: "link", text: text.slice(0, cut), href: hrefFrom(project.config.research, mention.record.path) },
        { kind: "typed", text: text.slice(cut) },
      ];
    }
  }
}

/** Splices figures and links into the notes by offset, so that the rest keeps its bytes. */
export async function proseOf(context: ProseContext): Promise<Prose> {
  const prose: Prose = { sections: [], mentioned: [], attachments: [], cited: new Map() };
  const { notes } = context.study;
  if (!notes) return prose;

  // Sections and marks are both in order, so one pass over the marks serves them all.
  let next = 0;
  const splice = async ({ start, end }: Span): Promise<Piece[]> => {
    const pieces: Piece[] = [];
    let at = start;
    for (let mark = notes.marks[next]; mark && mark.start < end; mark = notes.marks[++next]) {
      if (mark.start < at) continue;
      try {
        pieces.push(
          { kind: "typed", text: notes.source.slice(at, mark.start) },
          ...(await piecesFor(mark, notes, context, prose)),
        );
      } catch (error) {
        throw asInputError(error, notes.path, notes.lineAt(mark.start));
      }
      at = mark.end;
    }
    return [...pieces, { kind: "typed", text: notes.source.slice(at, end) }];
  };

  for (const { key, heading, body } of notes.sections) {
    prose.sections.push({ key, heading: heading ? await splice(heading) : [], body: await splice(body) });
  }
  return prose;
}
