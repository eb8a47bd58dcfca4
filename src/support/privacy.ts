import { homedir, userInfo } from "node:os";
import { escapeRegExp, memoised } from "./text.js";

export const HOST = "(host)";

// A Windows account name may hold spaces, so it runs to the next separator.
const WINDOWS_HOME = /\b[A-Za-z]:[\\/]+Users[\\/]+[^\\/:"'),;|<>\t\n]+/;
// `model/home/conv` is a layer's name, not a path from the root.
// Large sites sort their accounts into folders: `/home/users/ada`, `/global/homes/a/ada`.
const POSIX_HOME =
  /\/(?<!(?:^|[\s"(,;])\w[\w./-]{0,200}\/)(?:mnt\/[a-z]\/|global\/)?(?:home(?:\d*|s|dirs)|[Uu]sers)\/(?:(?:users|staff|students)\/)?(?:(?<initial>\w)\/(?=\k<initial>))?[^\s/\\:"'),;|<>\]]+/;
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

/** Accounts that every container has, which name nobody and are also the names of folders. */
const SHARED_ACCOUNT = /^(?:root|user|app|admin|node|ubuntu|runner|nobody|work|data|dev|cuda|nvidia)$/;

/** Clusters keep people's files under their account's name in many places: `/scratch/ada`, `/tmp/torchinductor_ada`, `ada@login:/`. */
const accountInPath = memoised((account) =>
  account.length > 1 && !SHARED_ACCOUNT.test(account)
    ? new RegExp(
        `${escapeRegExp(account)}(?![\\w.])(?<=(?<![\\w.])/(?:[^\\s"',;]{0,200}[/_-])?${escapeRegExp(account)})|(?<![\\w.-])${escapeRegExp(account)}(?=@\\w)`,
        "g",
      )
    : /$^/,
);

let account: string | undefined;

function ownAccount(): string {
  try {
    account ??= userInfo().username;
  } catch {
    // A container may run under a number that has no name.
    account = "";
  }
  return process.env.USER || account;
}

/** For what is stored: this user's home and account count wherever they are. A page must not depend on who builds it. */
export function replaceHomes(text: string, alias = (_home: string): string => "~"): string {
  if (!/[\\/]/.test(text)) return text;
  return text.replace(ownOrAnyHome(homedir()), alias).replace(accountInPath(ownAccount()), () => "$USER");
}

/**
 * The folders of an absolute path, which may hold anybody's account. A layer's name, such as `/encoder/conv1`, is no path:
 * that starts in a usual place for files, or ends in a file's extension.
 */
export const FOLDERS_OF_FILE =
  /(?<![\w:/.~…$)\]>])\/(?:(?:scratch\w*|gpfs\w*|lustre\w*|global|cluster|nfs|net|mnt|media|srv|tmp|var|work\w*|proj\w*|data\d*|raid|storage|fsx|[up])\/(?:[^\s/:"'(),;|]+\/)*|(?:[^\s/:"'(),;|]+\/)+(?=[^\s/:"'(),;|]+\.(?:cuh?|[ch](?:pp|xx|c)?|py|jl|[fF]\d*|so)\b))/g;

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
