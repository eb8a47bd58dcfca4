import { escapeRegExp } from "./text.js";

// A Windows account name may hold spaces, so it runs to the next separator.
const HOME = /\b[A-Za-z]:[\\/]+Users[\\/]+[^\\/:"')\n]+|\/(?:home|Users)\/[^\s/:"')]+/g;
const WINDOWS_FOLDERS = /(?:\b[A-Za-z]:|~(?=\\)|\\\\[^\\\s]+)[\\/](?!\/)(?:[^\\/:*?"<>|\n]+\\)*/g;
const POSIX_FOLDERS = /(?<![\w:/.~…])~?\/(?:[^\s/:"'()]+(?: [^\s/:"'()]+){0,2}\/)+/g;

export function withoutHomesOrHosts(text: string, hosts: Iterable<string>): string {
  let result = text.replace(HOME, "~");
  for (const host of hosts)
    result = result.replace(new RegExp(`(?<![\\w-]|\\./)${escapeRegExp(host)}(?![\\w-])`, "g"), "(host)");
  return result;
}

/** Also cuts absolute paths down to their last part. */
export function withoutPrivateParts(text: string, hosts: Iterable<string> = []): string {
  return withoutHomesOrHosts(
    text.replace(HOME, "~").replace(WINDOWS_FOLDERS, "…/").replace(POSIX_FOLDERS, "…/"),
    hosts,
  );
}
