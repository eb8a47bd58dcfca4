import { posix } from "node:path";
import { resultFiles } from "../../project/capture-files.js";
import { CONFIG_FILE, type Project, pagePath } from "../../project/config.js";
import { type DataFolder, NOTES_FILE, RUN_FILE, textIn } from "../../project/data-folders.js";
import { isWithin } from "../../project/files.js";
import type { StoredPage } from "../../records/page-record.js";
import { MENTION } from "../../records/references.js";
import { readDescription, readSpec } from "../../study/description.js";
import { distinct } from "../../support/collections.js";
import { inputFiles, patternOf } from "../standing/input-files.js";
import { settingsIn, wordsDigests } from "../standing/settings.js";
import { GitPast } from "./git-past.js";

const ONCE_READ = /\.(?:csv|tsv|txt|log|out|ncu-rep|gz|png|jpe?g|gif|webp|svg)$|\/notes\.md$/i;
const LEADS_OUT = /^[^#\n]*?(\.\.[\\/].*)/gm;
/** What a build drops, moves or rewrites in notes, and the characters that it may escape. */
const NOT_KEPT = new RegExp(
  String.raw`^---\n[^]*?\n---|<!--[^]*?-->|(?<![^\n])(?:[ >]*(?:#|\x60{3}|~{3}|\[[^^\n]*\]:).*|.*\n[-=]+(?![^\n]))|\{\{.*?\}\}|\]\([^)]*\)|${MENTION.source}|PR #\d+|\x60[^\x60]*\x60|[^\p{L}\p{N} ,.]`,
  "giu",
);

/** Whether an early page's inputs are what they were. It stands unless Git or the page itself shows a change. */
export class EarlyInputs {
  readonly past: GitPast;
  readonly configStands: boolean;
  readonly templatesStand: boolean;
  private readonly scopes: Map<string, string[]>;
  /** The page that an early release wrote last. It left the others alone where a shared input did not affect them. */
  private readonly lastBuilt: string;

  constructor(
    private readonly project: Project,
    folders: DataFolder[],
  ) {
    const { data, research, templates } = project.config;
    this.scopes = new Map(folders.map((folder) => [folder.id, [folder.path, ...this.borrowedBy(folder)]]));
    const outside = distinct([...this.scopes.values()].flat()).filter((path) => !isWithin(path, data));
    this.past = new GitPast(project.files.root, [CONFIG_FILE, data, research, templates, ...outside]);
    this.lastBuilt = this.past.latestOf(folders.map(({ id }) => pagePath(project.config, id))) ?? "";
    const { past, lastBuilt } = this;
    const touched = past.touchedSince(lastBuilt, [CONFIG_FILE, templates]);
    this.configStands =
      !touched.includes(CONFIG_FILE) ||
      settingsIn(past.textThen(lastBuilt, CONFIG_FILE) ?? "") === settingsIn(project.files.textIfAny(CONFIG_FILE));
    this.templatesStand = !past.differs(lastBuilt, touched.filter(wordsDigests));
  }

  inputsStand(folder: DataFolder, page: StoredPage): boolean {
    return !this.filesChanged(folder, page) && this.showsDescription(folder, page);
  }

  private filesChanged(folder: DataFolder, page: StoredPage): boolean {
    const touched = this.past.touchedSince(page.path, this.scopes.get(folder.id) ?? []);
    if (touched.length === 0) return false;
    const description = readDescription(this.project, folder);
    const { used } = inputFiles(this.project, description);
    const wasUsed = (file: string): boolean =>
      !this.project.files.exists(file) &&
      (isWithin(file, folder.path) ? ONCE_READ.test(file) : used.map(patternOf).includes(patternOf(file)));
    const inputs = touched.filter((file) => !file.includes("/.") && (used.includes(file) || wasUsed(file)));
    // A file of results gains rows for other digests.
    const results = resultFiles(description.spec.data).map((file) => posix.join(folder.path, file));
    const own = inputs.filter((file) => !results.includes(file));
    const shared = this.past.touchedSince(this.lastBuilt, results);
    return this.past.differs(page.path, own) || this.past.differs(this.lastBuilt, shared);
  }

  /** The folders that run.yaml reaches into. Parsing thousands of these files would take seconds. */
  private borrowedBy(folder: DataFolder): string[] {
    return [...textIn(this.project, folder, RUN_FILE).matchAll(LEADS_OUT)]
      .flatMap(([, rest = ""]) => rest.replaceAll("\\", "/").match(/\.\.\/(?:[^\s,"'*?{[/]+\/)*/g) ?? [])
      .map((path) => posix.join(folder.path, path, "."))
      .filter((path) => !path.startsWith("."));
  }

  /** An edit that shares its commit with the page, or that no Git saw, still shows as text that the page lacks. */
  private showsDescription(folder: DataFolder, page: StoredPage): boolean {
    const yaml = textIn(this.project, folder, RUN_FILE);
    const shown = { title: page.title, status: page.status, workstream: page.workstream, date: page.date };
    const typed = (key: string): string | undefined => new RegExp(`^${key}: *(.*)`, "m").exec(yaml)?.[1];
    const agrees = (valueFor: (key: keyof typeof shown) => string | undefined): boolean =>
      (["title", "status", "workstream", "date"] as const).every(
        (key) => shown[key] === undefined || shown[key] === (valueFor(key) ?? (key === "status" ? "Active" : null)),
      );
    if (!agrees(typed)) {
      const { data } = readSpec(this.project, folder).spec;
      if (!agrees((key) => data[key])) return false;
    }
    const phrases = textIn(this.project, folder, NOTES_FILE).replace(NOT_KEPT, "\n").split("\n");
    return phrases.every((phrase) => page.text.includes(phrase.trim()));
  }
}
