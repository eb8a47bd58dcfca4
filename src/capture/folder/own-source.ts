import { lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { gzipSync } from "node:zlib";
import { normalPath, pathInside } from "../../identity/whose-file.js";
import type { KernelCode, SourceLine, SourcePage } from "../../model/code.js";
import type { Run } from "../../model/run.js";
import { codeFinder } from "../../profile/match-code.js";
import type { Project } from "../../project/config.js";
import { git } from "../../project/git.js";
import { OUTSIDE, type SourceFile, sourceFileFinder } from "../../project/source-files.js";
import { writeWhole } from "../../project/whole-file.js";
import { largestOwnKernels } from "../../study/saved-report.js";
import { distinct, groupBy, type NonEmpty, present } from "../../support/collections.js";
import { codeWithoutSecrets } from "../../support/secrets.js";
import type { Cleaner } from "./cleaner.js";
import { sourceCsv } from "./source-csv.js";

/** The part of a source page that is fit to commit. */
export interface OwnSource extends SourcePage {
  /** The project's files that it quotes. */
  sources: string[];
}

/** Braces give nothing away, and show that their line is no statement. */
const ONLY_BRACES = /^[\s{}();]*$/;

/**
 * A compiler's path may be a container's or another machine's, so a file is the project's if the project has one of its
 * name with most of the quoted lines. What Git ignores is not the project's to publish.
 */
function projectFileFinder({ files }: Project, lines: SourceLine[]): (path: string) => SourceFile {
  const quoted = groupBy(lines, ({ path }) => normalPath(path));
  const listed = (...options: string[]): string[] =>
    git(files.root, ["ls-files", "-z", "--others", "--exclude-standard", ...options])
      ?.split("\0")
      .filter(Boolean) ?? [];
  const isFile = (path: string): boolean =>
    lstatSync(join(files.root, path), { throwIfNoEntry: false })?.isFile() === true;
  const names = new Set([...quoted.keys()].map((path) => posix.basename(path)));
  const namesakes = listed("--cached").filter((path) => names.has(posix.basename(path)) && isFile(path));
  const agrees = (path: string, file: string): boolean => {
    if (listed("--ignored", "--", file).length > 0) return false;
    const inside = pathInside(files.root, path);
    if (inside !== undefined) return inside === file;
    const own = files.bytes(file).toString().split("\n");
    const texts = new Set(own.map((text) => text.trim()));
    const same = quoted.get(path)?.filter(({ text }) => text === null || !ONLY_BRACES.test(text)) ?? [];
    const found = same.filter(({ line, text }) => (text === null ? line <= own.length : texts.has(text)));
    return found.length > same.length / 2;
  };
  return sourceFileFinder((path) => files.exists(path), namesakes, agrees);
}

/**
 * Keeps one launch for each of the largest own kernels, with paths as the project has them. Null if none is left.
 * Text is kept only from the project's files. Others' lines stay, as names and numbers, in a kernel that has no other.
 */
export function ownSource(project: Project, page: SourcePage, runs: NonEmpty<Run>, cleaner: Cleaner): OwnSource | null {
  const largest = largestOwnKernels(runs.flatMap(({ kernels }) => kernels));
  const used = distinct(present(largest.map(codeFinder([page])))).map((code) => ({ ...code }));
  const linesOf = ({ instructions }: KernelCode): SourceLine[] => distinct(instructions.flatMap(({ lines }) => lines));
  const findFile = projectFileFinder(project, used.flatMap(linesOf));
  const isOwn = ({ path }: SourceLine): boolean => findFile(path).inProject;
  const clean = cleaner.textOf(runs[0]);
  const stored = (line: SourceLine): SourceLine => {
    const { file, inProject } = findFile(line.path);
    const text = inProject || ONLY_BRACES.test(line.text ?? "") ? line.text : null;
    return { path: inProject ? file : OUTSIDE + file, line: line.line, text: text && clean(codeWithoutSecrets(text)) };
  };
  const functions = used.map((code): KernelCode => {
    const all = linesOf(code);
    const kept = new Map((all.some(isOwn) ? all.filter(isOwn) : all).map((line) => [line, stored(line)]));
    const instructions = code.instructions.map((instruction) => ({
      ...instruction,
      lines: present(instruction.lines.map((line) => kept.get(line))),
    }));
    return { ...code, name: clean(code.name), instructions };
  });
  const sources = distinct(
    used
      .flatMap(linesOf)
      .filter(isOwn)
      .map(({ path }) => findFile(path).file),
  );
  return functions.length > 0 ? { ...page, functions, sources } : null;
}

export function writeSource({ functions }: OwnSource, target: string): void {
  writeWhole(target, gzipSync(sourceCsv(functions), { level: 9 }));
}
