import { escapeRegExp } from "./text.js";

// Folder names may hold spaces ("C:\Users\Ada King\"), so a path runs to its last separator.
const WINDOWS_FOLDERS = /(?:\b[A-Za-z]:|\\\\[^\\\s]+)[\\/](?!\/)(?:[^\\/:*?"<>|\n]+[\\/])*/g;
const POSIX_FOLDERS = /(?<![\w:/.~])~?\/(?:[^\s/:"'()]+(?: [^\s/:"'()]+){0,2}\/)+/g;
const HOME = /(?:\/home|\/Users|\b[A-Za-z]:[\\/]Users)[\\/][^\s\\/:"')]+(?![^\s:"')])/g;

/** Cuts absolute paths down to their last part and drops the given host names. */
export function withoutPrivateParts(text: string, hosts: Iterable<string> = []): string {
  let result = text.replace(HOME, "~").replace(WINDOWS_FOLDERS, "…/").replace(POSIX_FOLDERS, "…/");
  for (const host of hosts) result = result.replace(new RegExp(`(?<!\\w)${escapeRegExp(host)}(?!\\w)`, "g"), "(host)");
  return result;
}
