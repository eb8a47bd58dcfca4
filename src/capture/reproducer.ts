import { homedir, hostname } from "node:os";
import { quote } from "shlex";
import { folderPattern, replaceHomes, withoutHosts } from "../support/privacy.js";
import { HIDDEN, lineWithoutSecrets, withoutSecrets } from "../support/secrets.js";

const LINE_WIDTH = 100;
/** `TILE={tile}` sets a parameter, whose values the page shows anyway. Its `=` is masked while secrets are looked for. */
const SETS_PARAMETER = /=(?=\{(?!variant|workload)\w+\}(?:$|\s))/g;
const MASK = "\u2550";
const NAMING_OPTION = /^--(variant|workload|higher|lower|score|pair|param)[= ]([^=]*=)(.*)$/s;

export function shellLine(argv: string[]): string {
  return argv
    .map((argument) => (/^[\w./-]*(?:\{\w+\}[\w./-]*)+$/.test(argument) ? argument : quote(argument)))
    .join(" ");
}

/** In capture's own options, `HD=1920` is a name and its value, which is secret only if its placeholder is. */
function withoutSecretArguments(argv: string[]): string[] {
  const hidden = withoutSecrets(argv);
  const ownCount = argv.indexOf("--");
  const isOwn = (at: number, option: RegExp): boolean => at < ownCount && option.test(argv[at] ?? "");
  const isNaming = (at: number): boolean => isOwn(at, NAMING_OPTION);
  const isFilledInSecret = (key: string): boolean =>
    argv.some(
      (argument, at) =>
        !isNaming(at) && argument.split(`{${key}}`).length > (hidden[at] ?? "").split(`{${key}}`).length,
    );
  return argv.map((argument, at) => {
    const typed = isOwn(at - 1, /^--\w+$/) ? `${argv[at - 1]} ${argument}` : argument;
    const [, key, , value] = (at < ownCount && NAMING_OPTION.exec(typed)) || [];
    if (key === undefined || !value) return hidden[at] ?? "";
    return argument.slice(0, -value.length) + (isFilledInSecret(key) ? HIDDEN : lineWithoutSecrets(value));
  });
}

/** Breaks a long command between its options, and before the program. */
function wrapped(words: string[]): string {
  const ownCount = words.includes("--") ? words.indexOf("--") : 0;
  const lines = [""];
  const starts = words.flatMap((word, at) => (at === 0 || (at <= ownCount && word.startsWith("-")) ? [at] : []));
  for (const [index, start] of starts.entries()) {
    const part = words.slice(start, starts[index + 1]).join(" ");
    const joined = `${lines.at(-1)} ${part}`.trim();
    if (index > 0 && joined.length > LINE_WIDTH) lines.push(part);
    else lines[lines.length - 1] = joined;
  }
  return lines.join(" \\\n  ");
}

/** The command as it can be committed and typed again: without this folder's path, home folders, the host's name or secrets. */
export function reproducer(argv: string[]): string {
  const home = "\0";
  const masked = argv.map((argument) => argument.replace(SETS_PARAMETER, MASK));
  return wrapped(
    withoutSecretArguments(masked).map((argument) => {
      const relative = argument.replace(folderPattern(process.cwd()), ".").replace(folderPattern(homedir()), home);
      const portable = withoutHosts(replaceHomes(relative), [hostname()]).replaceAll(MASK, "=");
      // The NUL forces single quotes, which are closed around the variable.
      return shellLine([portable]).replaceAll(home, `'"$HOME"'`).replaceAll(`''"$HOME"`, '"$HOME"');
    }),
  );
}
