import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import * as z from "zod";
import { DEFAULT_THRESHOLDS, type Thresholds, withDefaults } from "../diagnose/thresholds.js";
import { InputError } from "../support/errors.js";
import { ProjectFiles } from "./files.js";
import { about, keys, list, numeric, oneOf, optional, text } from "./yaml/fields.js";
import { readYaml } from "./yaml/yaml-file.js";

export const CONFIG_FILE = "ncu-digest.yaml";

const folder = text.transform((path) => posix.normalize(path.replaceAll("\\", "/")).replace(/(?<=.)\/$/, ""));
const page = z.preprocess(
  (value) => (/^(?:false|no|off|none)$/i.test(String(value)) ? false : value),
  z.union([z.literal(false), text.regex(/^[\w.-]+\.md$/)], "a file name that ends in .md, or false"),
);
const percent = numeric(z.number().min(0).max(100));
const threshold = (description: string, key: keyof Thresholds): z.ZodOptional<z.ZodType<number>> =>
  optional(percent, description, DEFAULT_THRESHOLDS[key]);

export const configSchema = about(
  keys({
    data: optional(folder, "The folder of NNNN-slug data folders", "data"),
    research: optional(folder, "Where digests are written", "docs/research"),
    adrs: optional(folder, "Where ADRs are read", "docs/adr"),
    exclude: optional(list(text), "Files that only look like records, as patterns in the form of .gitignore", [
      "docs/adr/de/",
    ]),
    templates: optional(folder, "Templates that replace the built-in ones", "templates"),
    index: optional(page, "The index's file name, or false", "digests.md"),
    decisions: optional(page, "The decisions page's file name, or false", "decisions.md"),
    history: optional(page, "The history page's file name, or false", "history.md"),
    overviews: optional(
      oneOf(["site", "committed"]),
      "Whether the index, decisions, history and links back are made with the site, or written and committed",
      "site",
    ),
    repository: optional(
      text.regex(/^https?:\/\/[^\s@]+$/, "it must be an https address without credentials"),
      "The repository's web address, for links",
      "https://github.com/acme/imaging",
    ),
    branch: optional(text, "The branch that source links use when a digest names no commit", "main"),
    thresholds: optional(
      keys({
        roof: threshold("Percent of peak at which a unit is at its roof", "roof"),
        low: threshold("Percent of peak under which a unit is not the limit", "low"),
        gap: threshold("Points between compute and memory that pick a side", "gap"),
        starvedWaves: threshold("Waves under which a grid is too small", "starvedWaves"),
        lowOccupancy: threshold("Theoretical occupancy, in percent, under which it can be a cause", "lowOccupancy"),
        leastGain: threshold("Percent of a kernel's time that a cause must be able to remove", "leastGain"),
        leastShare: threshold("Percent of profiled time that a kernel needs for a paragraph", "leastShare"),
        launchFloor: threshold("Microseconds that an empty kernel measures", "launchFloor"),
        margin: threshold("Percent of change that counts as faster or slower", "margin"),
      }),
      "Thresholds of the diagnosis and of verdicts",
      { roof: 75 },
    ),
  }),
  "The ncu-digest.yaml at a project's root",
  { research: "docs/research", adrs: "docs/adr" },
);

export interface Config {
  data: string;
  research: string;
  adrs: string;
  exclude: string[];
  templates: string;
  index: string | false;
  decisions: string | false;
  history: string | false;
  overviews: "site" | "committed";
  repository: string | null;
  branch: string;
  thresholds: Thresholds;
}

export interface Project {
  files: ProjectFiles;
  config: Config;
}

function hasDigests(data: string): boolean {
  const names = statSync(data, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(data) : [];
  return names.some((name) => /^\d/.test(name) && existsSync(join(data, name, "run.yaml")));
}

/** The nearest folder with a config file or digests, up to the repository's root; else the folder itself. */
function rootFrom(start: string): string {
  for (let at = start; ; at = dirname(at)) {
    if (existsSync(join(at, CONFIG_FILE)) || hasDigests(join(at, "data"))) return at;
    if (existsSync(join(at, ".git")) || dirname(at) === at) return start;
  }
}

export function openProject(start: string): Project {
  if (!existsSync(start)) throw new InputError("no such folder", start);
  const files = new ProjectFiles(rootFrom(resolve(start)));
  const given = files.exists(CONFIG_FILE) ? readYaml(files, CONFIG_FILE, configSchema).data : {};
  const research = given.research ?? "research";
  const config: Config = {
    data: given.data ?? "data",
    research,
    adrs: given.adrs ?? posix.join(research, "adr"),
    exclude: (given.exclude ?? []).map((pattern) => pattern.replaceAll("\\", "/").replace(/^\.\//, "/")),
    templates: given.templates ?? "templates",
    index: given.index ?? "index.md",
    decisions: given.decisions ?? "decisions.md",
    history: given.history ?? "history.md",
    overviews: given.overviews ?? "committed",
    repository: given.repository?.replace(/(?:\.git)?\/*$/, "") ?? null,
    branch: given.branch ?? "HEAD",
    thresholds: withDefaults(given.thresholds),
  };
  return { files, config };
}

export function pagePath({ research }: Config, id: string): string {
  return posix.join(research, `${id}.md`);
}

/** Where a digest's charts and attachments go. */
export function assetFolder({ research }: Config, { id }: { id: string }): string {
  return posix.join(research, "assets", id);
}

/** Null where the config turns that page off. */
export function overviewPath(config: Config, page: "index" | "decisions" | "history"): string | null {
  const name = config[page];
  return name ? posix.join(config.research, name) : null;
}
