import { type Document, isMap, isNode, isPair, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type * as z from "zod";
import { InputError } from "../../support/errors.js";
import { clip, fold } from "../../support/text.js";
import type { ProjectFiles } from "../files.js";
import { describeIssue } from "./yaml-issue.js";

export type KeyPath = readonly PropertyKey[];

export interface YamlFile<T> {
  path: string;
  data: T;
  /** An error at the line of this key. */
  error(at: KeyPath, reason: string): InputError;
}

const MOST_BYTES = 256_000;
const MOST_NESTING = 32;

function offsetOf(document: Document, at: KeyPath): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of at) {
    const pair = isMap(node) ? node.items.find((item) => fold(String(item.key)) === fold(String(key))) : undefined;
    const next = pair ? pair.value : isSeq(node) ? node.items[Number(key)] : node;
    const marker = pair ? pair.key : next;
    if (next !== node && isNode(marker)) offset = marker.range?.[0] ?? offset;
    node = next;
  }
  return offset;
}

/** Mistakes that YAML itself takes in silence. Calls `fail` with the offset of the first. */
function checkSilentMistakes(
  document: Document,
  source: string,
  fail: (offset: number, reason: string) => never,
): void {
  visit(document, {
    Node(_, node, ancestors) {
      const [start = 0, end = 0] = node.range ?? [];
      if (ancestors.length > 2 * MOST_NESTING) fail(start, `nested more than ${MOST_NESTING} levels deep`);
      if (isScalar(node) && node.type === "PLAIN" && /^[ \t]*#\d/.test(source.slice(end, end + 20))) {
        fail(
          start,
          'YAML drops everything from "#" on. Put the value in quotes, as in: title: "Check of PR #76", or leave it out, as in: pr: 76',
        );
      }
      const isValues =
        isSeq(node) && ancestors.some((ancestor) => isPair(ancestor) && fold(String(ancestor.key)) === "values");
      if (isValues && /\d,0\d|\d,\d.*, |, .*\d,\d/.test(source.slice(start, end))) {
        fail(start, "a comma inside a number splits it in two here. Write 1003 or 10.5, as in: [1003, 1062]");
      }
      const seen = new Set<string>();
      for (const { key } of isMap(node) ? node.items : []) {
        if (!isScalar(key))
          fail(start, 'a value that starts with "{" needs quotes, as in: captures: "{variant}-run*.csv"');
        if (seen.has(fold(String(key)))) fail(key.range?.[0] ?? start, `"${key}" is given twice`);
        seen.add(fold(String(key)));
      }
    },
  });
}

export function readYaml<T>(files: ProjectFiles, path: string, schema: z.ZodType<T>): YamlFile<T> {
  const source = files.text(path, MOST_BYTES);
  const lineCounter = new LineCounter();
  const errorAt = (offset: number, reason: string): InputError =>
    new InputError(reason, path, Math.max(1, lineCounter.linePos(offset).line));
  const fail = (offset: number, reason: string): never => {
    throw errorAt(offset, reason);
  };
  if (/(?:[[{]\s*|- +){100}/.test(source)) throw new InputError(`nested more than ${MOST_NESTING} levels deep`, path);
  const document = parseDocument(source, {
    schema: "failsafe",
    lineCounter,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "error",
  });
  const [problem] = document.errors;
  if (problem) {
    const line = source.split("\n")[lineCounter.linePos(problem.pos[0]).line - 1] ?? "";
    const hint =
      'Indent with spaces, and quote a value that holds ": " or starts with *, { or [, as in: title: "Blur: tiled"';
    fail(problem.pos[0], `not valid YAML (${problem.message}): ${clip(line.trim(), 80)}\n  ${hint}`);
  }
  checkSilentMistakes(document, source, fail);
  let content: unknown;
  try {
    content = document.toJS();
  } catch (error) {
    fail(
      0,
      `not valid YAML (${(error as Error).message}). A value that starts with * needs quotes, as in: captures: "*.csv"`,
    );
  }
  const error = (at: KeyPath, reason: string): InputError => errorAt(offsetOf(document, at), reason);
  const result = schema.safeParse(content, { reportInput: true });
  if (result.success) return { path, data: result.data, error };
  const { at, reason } = describeIssue(schema, result.error.issues);
  throw error(at, reason);
}
