import { createHash } from "node:crypto";
import { posix } from "node:path";
import { assetFolder, overviewPath, type Project } from "../project/config.js";
import type { DataFolder } from "../project/data-folders.js";
import { isWithin } from "../project/files.js";
import { sourceUrl } from "../project/source-files.js";
import { InputError } from "../support/errors.js";
import { slugify } from "../support/text.js";
import { hrefFrom } from "./record-link.js";

export interface Attachment {
  /** The image, and its copy beside the page. */
  source: string;
  path: string;
  bytes: Buffer;
}

interface Destination {
  href: string;
  attachment?: Attachment;
  warning?: string;
}

const IMAGE = /\.(?:png|jpe?g|gif|webp|svg)$/i;

/** Line endings are left out, since Git may change an SVG's. */
export function contentMark(bytes: Buffer): string {
  return createHash("sha256")
    .update(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1")
    .digest("hex")
    .slice(0, 8);
}

function unescaped(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** A link in notes.md is relative to the data folder, and must lead to the same file from the page. */
export function destinationOf(url: string, { files, config }: Project, folder: DataFolder): Destination {
  if (/^(?:javascript|vbscript|data):/i.test(url.replace(/[^!-~]/g, "")))
    throw new InputError("a link may not run a script or embed data");
  const [, typed = "", fragment = ""] = /^([^#?]*)(.*)$/s.exec(url) ?? [];
  if (typed === "" || /^(?:[a-z][a-z\d+.-]*:|\/\/)/i.test(url)) return { href: url };
  const from = (base: string): string => posix.join(typed.startsWith("/") ? "." : base, unescaped(typed));
  const isHidden = (path: string): boolean => /(?:^|\/)\.(?!$)/.test(path);
  // A generated page may not be written yet.
  const exists = (path: string): boolean =>
    !isHidden(path) &&
    (files.exists(path) ||
      (posix.dirname(path) === config.research && files.exists(posix.join(config.data, posix.basename(path, ".md")))));
  const path = [from(folder.path), from(config.research)].find(exists) ?? from(folder.path);
  // A first part with a colon or an entity could be read as a scheme.
  const relative = (hrefFrom(config.research, path) + fragment).replace(/^(?=[^/#?]*[:&])/, "./");
  const isOwnPage = [overviewPath(config, "index"), overviewPath(config, "decisions")].includes(path);
  if (!exists(path) && !isHidden(path) && !isOwnPage)
    return { href: relative, warning: `the link to ${url} leads to no file` };
  // The site holds the research folder, or the documentation folder around it.
  const site = config.research.split("/")[0] ?? config.research;
  if ([site, config.adrs].some((inside) => isWithin(path, inside)) && !isWithin(path, config.data))
    return { href: relative };
  if (IMAGE.test(path) && !isHidden(path)) {
    const bytes = files.bytes(path);
    const { name, ext } = posix.parse(path);
    const copy = posix.join(
      assetFolder(config, folder),
      `${slugify(name, "-")}-${contentMark(bytes)}${ext.toLowerCase()}`,
    );
    return { href: hrefFrom(config.research, copy), attachment: { source: path, path: copy, bytes } };
  }
  const hosted = sourceUrl(config, path);
  if (hosted) return { href: hosted + fragment };
  return {
    href: relative,
    warning: `the link to ${url} leaves the site, so it works only on GitHub. Set repository: in ncu-digest.yaml to link it from the site too`,
  };
}
