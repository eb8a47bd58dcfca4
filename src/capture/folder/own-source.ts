import { gzipSync } from "node:zlib";
import type { KernelCode, SourceLine, SourcePage } from "../../model/code.js";
import type { Run } from "../../model/run.js";
import { codeFinder } from "../../profile/match-code.js";
import type { Project } from "../../project/config.js";
import { sourceFileFinder } from "../../project/source-files.js";
import { writeWhole } from "../../project/whole-file.js";
import { largestOwnKernels } from "../../study/saved-report.js";
import { distinct, type NonEmpty, present, remember } from "../../support/collections.js";
import { codeWithoutSecrets } from "../../support/secrets.js";
import type { Cleaner } from "./cleaner.js";
import { sourceCsv } from "./source-csv.js";

/** The part of a source page that is fit to commit. */
export interface OwnSource extends SourcePage {
  /** The project's files that it quotes. */
  sources: string[];
}

/** Keeps one launch for each of the largest own kernels, with paths as the project has them. Null if none is left. */
export function ownSource(
  { files }: Project,
  page: SourcePage,
  runs: NonEmpty<Run>,
  cleaner: Cleaner,
): OwnSource | null {
  const used = distinct(present(largestOwnKernels(runs.flatMap(({ kernels }) => kernels)).map(codeFinder([page]))));
  const findFile = sourceFileFinder((path) => files.exists(path));
  const clean = cleaner.textOf(runs[0]);
  const cleaned = new Map<SourceLine, SourceLine>();
  const cleanLine = (line: SourceLine): SourceLine =>
    remember(cleaned, line, () => ({
      path: findFile(line.path).file,
      line: line.line,
      text: line.text && clean(codeWithoutSecrets(line.text)),
    }));
  const functions = used.map(
    (code): KernelCode => ({
      ...code,
      name: clean(code.name),
      instructions: code.instructions.map((instruction) => ({
        ...instruction,
        lines: instruction.lines.map(cleanLine),
      })),
    }),
  );
  const quoted = [...cleaned.keys()].map(({ path }) => findFile(path));
  const sources = distinct(quoted.filter(({ inProject }) => inProject).map(({ file }) => file));
  return functions.length > 0 ? { ...page, functions, sources } : null;
}

export function writeSource({ functions }: OwnSource, target: string): void {
  writeWhole(target, gzipSync(sourceCsv(functions), { level: 9 }));
}
