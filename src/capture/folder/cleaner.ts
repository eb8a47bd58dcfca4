import { hostname } from "node:os";
import type { Run } from "../../model/run.js";
import { distinct, remember } from "../../support/collections.js";
import { FOLDERS_OF_FILE, HOST, replaceHomes, withoutHosts, withoutPrivateParts } from "../../support/privacy.js";
import { lineWithoutSecrets } from "../../support/secrets.js";

const HEADER = /(?:^|[,;\t|])"?(?:Host|Kernel) Name"?([,;\t|])/i;
const DELIMITED = /^"|[,;\t|].*[,;\t|].*[,;\t|]/;
const LOG_LINE = /^\s*"?==\w+==/;
const TEXT_RANGE = /^ +<\d+,/;
const TEXT_PROCESS = /^(\[\d+\] .*@)\S+(?=\s*$)/;
const PROMPT = /^((?:\(\S+\) )?\[?)[\w.-]+@[\w.-]+(?=[: ].*[$#%] )/;
const NAMED_HOST = /((?:^host|\bhost ?name)\s*[:=]\s*)[a-z][\w.-]*/gi;

type Named = Pick<Run, "hosts" | "kernels" | "labels">;

/** The hosts, long and short, that can be replaced without touching a kernel's, GPU's or metric's name or a figure. */
function replaceableHosts(run: Named): string[] {
  const names = [...run.kernels.flatMap(({ name, gpu }) => [name, gpu]), ...run.labels].join("\n");
  const forms = distinct([...run.hosts, hostname()].flatMap((host) => [host, host.replace(/\..*/, "")]));
  return forms.filter((host) =>
    host.includes(".") ? !/^\d*\.\d*$/.test(host) : /[a-z]/i.test(host) && withoutHosts(names, [host]) === names,
  );
}

/** A host called `warp` may be a unit in a table; `gpu17` cannot be anything else. */
function isUnmistakable(host: string): boolean {
  return host.length > 3 && /[\d.-]/.test(host);
}

/** Only the text pages indent their tables. */
function isTableLine(line: string, { form }: Run): boolean {
  return DELIMITED.test(line) || (form.includes("text") && line.startsWith(" "));
}

/** Takes host names and people's folders out of one digest's captures, and leaves every figure and column in place. */
export class Cleaner {
  /** Each folder has its own alias, so that kernels whose names differ only there stay apart. */
  private readonly aliases = new Map<string, string>();

  fileName(name: string, run: Named): string {
    return replaceableHosts(run)
      .filter(isUnmistakable)
      .reduce((result, host) => result.replaceAll(host, "host"), name);
  }

  /** For a function's name or a line of source that belongs to this run. */
  textOf(run: Named): (text: string) => string {
    const hosts = replaceableHosts(run).filter(isUnmistakable);
    return (text) => withoutHosts(this.withoutHomes(text), hosts);
  }

  /** Cleans the lines of this run's file, which must come in order. */
  linesOf(run: Run): (line: string) => string {
    const hosts = replaceableHosts(run);
    const unmistakable = hosts.filter(isUnmistakable);
    let inTable = (line: string): string => line;
    return (original) => {
      const line = this.withoutHomes(original);
      const delimiter = HEADER.exec(line)?.[1];
      if (delimiter) {
        inTable = rowCleaner(line, delimiter, run.hosts, hosts);
        return line;
      }
      if (TEXT_PROCESS.test(line)) return withoutHosts(line.replace(TEXT_PROCESS, `$1${HOST}`), hosts);
      if (TEXT_RANGE.test(line)) return withoutHosts(line, hosts);
      // ncu logs the program's path, and nvprof its command line.
      if (LOG_LINE.test(line)) return withoutPrivateParts(lineWithoutSecrets(line), hosts);
      if (isTableLine(line, run) && !PROMPT.test(line)) return withoutHosts(inTable(line), unmistakable);
      return withoutHosts(line.replace(PROMPT, `$1${HOST}`).replace(NAMED_HOST, `$1${HOST}`), hosts);
    };
  }

  private withoutHomes(text: string): string {
    if (!/[\\/]/.test(text)) return text;
    const alias = (home: string): string =>
      remember(this.aliases, home, () => `~${this.aliases.size > 0 ? this.aliases.size + 1 : ""}`);
    return replaceHomes(text, alias).replace(FOLDERS_OF_FILE, (folders) => `${alias(folders)}/`);
  }
}

/** Cells are replaced where they stand, so that quotes, padding and a cut-off end stay as they were. */
function rowCleaner(header: string, delimiter: string, named: string[], hosts: string[]): (row: string) => string {
  const cell = new RegExp(`(?<=^|[${delimiter}])(?:"[^"]*"|[^"${delimiter}])*`, "g");
  const headings = header.match(cell) ?? [];
  const hostsIn = headings.map((heading) =>
    /Host Name/i.test(heading) ? named : /Process Name|_Range/i.test(heading) ? hosts : [],
  );
  if (hostsIn.every((list) => list.length === 0)) return (row) => row;
  return (row) => {
    let column = 0;
    return row.replace(cell, (text) => withoutHosts(text, hostsIn[column++] ?? []));
  };
}
