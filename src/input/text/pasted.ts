import { stripVTControlCharacters } from "node:util";

// What MPI, torchrun, Slurm, Ray and Docker put before each line, to say which process wrote it.
const WRITERS = [
  /\[\d+,\d+\]<std(?:out|err)>:/,
  /\[(?:rank|default)\d+\]:/,
  / {0,3}\d{1,4}:(?: |$)/,
  /\(\w+ pid=\d+[^)]{0,40}\) /,
  /[a-z][\w.]*(?:-[a-z]\w*)*-\d+ +\|(?: |$)/,
];
// What quotations and CI logs put there.
const DECORATIONS = [
  />(?: |$)/,
  /\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?:?(?: |$)/,
  /\[\d\d:\d\d:\d\d(?:\.\d+)?\](?: |$)/,
  /\[(?:INFO|DEBUG|stdout|stderr)\] ?/,
  /`{1,3}(?=[^`])/,
];
const anyOf = (patterns: RegExp[]): string => `(?:${patterns.map(({ source }) => source).join("|")})`;
const WRITER = new RegExp(`^${anyOf(DECORATIONS)}{0,3}(${anyOf(WRITERS)})`);
const PREFIX = new RegExp(`^${anyOf([...DECORATIONS, ...WRITERS])}{1,4}`);
const NOTEBOOK_OUTPUT = /^ +(".*\\n"),?$/;

export function uncoloured(line: string): string {
  return line.includes("\x1b") ? stripVTControlCharacters(line) : line;
}

export function writerOf(line: string): string | undefined {
  return /^["=]/.test(line) ? undefined : WRITER.exec(line)?.[1]?.trim();
}

/** A notebook stores each line of a cell's output as a JSON string. */
function outOfNotebook(line: string): string {
  const stored = NOTEBOOK_OUTPUT.exec(line)?.[1];
  try {
    return stored === undefined ? line : String(JSON.parse(stored)).replace(/\r?\n$/, "");
  } catch {
    return line;
  }
}

/** A line as the profiler printed it, before a terminal, a log, a notebook or a web page added to it. */
export function asPrinted(line: string): string {
  let text = uncoloured(outOfNotebook(line));
  // Between digits, a no-break space groups them.
  if (text.includes("\u00a0")) text = text.replace(/(?<!\d)\u00a0|\u00a0(?!\d)/g, " ");
  if (text.endsWith("`")) text = text.replace(/`{1,3}$/, "");
  // Compiling the expression would be a fiftieth of a small report's time.
  return text.startsWith('"') ? text : text.replace(PREFIX, "");
}

/** Joins the parts of a wrapped line. A terminal wraps inside a word, and a mail or a page at a space. */
export function rejoined(first: string, second: string): string {
  const atSpace = /[\s,]/.test(first.at(-1) ?? "") || /^\s/.test(second);
  return first.trimEnd() + (atSpace ? " " : "") + second.trimStart();
}
