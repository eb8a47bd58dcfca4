import { homedir } from "node:os";
import { escapeRegExp, memoised } from "./text.js";

export const HOST = "(host)";

// A Windows account name may hold spaces, so it runs to the next separator.
const WINDOWS_HOME = /\b[A-Za-z]:[\\/]+Users[\\/]+[^\\/:"'),;|<>\t\n]+/;
// `model/home/conv` is a layer's name, not a path from the root.
const POSIX_HOME = /\/(?<!(?:^|[\s"(,;])\w[\w./-]{0,200}\/)(?:home\d*|Users)\/[^\s/\\:"'),;|<>\]]+/;
const WINDOWS_FOLDERS = /(?:\b[A-Za-z]:|~(?=\\)|\\\\[^\\\s]+)[\\/](?!\/)(?:[^\\/:*?"<>|\n]+\\)*/g;
const POSIX_FOLDERS = /(?<![\w:/.~…])~?\/(?:[^\s/:"'()]+(?: [^\s/:"'()]+){0,2}\/)+/g;

/** Finds this folder at the start of a path. */
export function folderPattern(path: string): RegExp {
  return new RegExp(`(?<![\\w./])${escapeRegExp(path)}(?![\\w.-])`, "g");
}

const HOME = new RegExp(`${WINDOWS_HOME.source}|${POSIX_HOME.source}`, "g");
const ownOrAnyHome = memoised((own) =>
  own.length > 1 ? new RegExp(`${HOME.source}|${folderPattern(own).source}`, "g") : HOME,
);
const hostPattern = memoised((host) => new RegExp(`(?<![\\w-]|\\./)${escapeRegExp(host)}(?![\\w-])`, "g"));

/** For what is stored: this user's home counts wherever it is. A page must not depend on who builds it. */
export function replaceHomes(text: string, alias = (_home: string): string => "~"): string {
  return /[\\/]/.test(text) ? text.replace(ownOrAnyHome(homedir()), alias) : text;
}

export const withoutHomes = (text: string): string => text.replace(HOME, "~");

export function withoutHosts(text: string, hosts: Iterable<string>): string {
  let result = text;
  for (const host of hosts) result = result.replace(hostPattern(host), HOST);
  return result;
}

/** Takes out hosts and homes, and cuts absolute paths down to their last part. */
export function withoutPrivateParts(text: string, hosts: Iterable<string> = []): string {
  return withoutHosts(withoutHomes(text).replace(WINDOWS_FOLDERS, "…/").replace(POSIX_FOLDERS, "…/"), hosts);
}
