import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { globSync } from "tinyglobby";
import { stringify } from "yaml";
import { CONFIG_FILE, openProject } from "../project/config.js";
import { isWithin } from "../project/files.js";
import { git } from "../project/git.js";
import { readSiteConfig } from "../project/site-config.js";
import { writeWhole } from "../project/whole-file.js";
import { hasStamp } from "../records/stamp.js";
import { rankBy } from "../support/collections.js";
import { naturalOrder } from "../support/text.js";
import { shipped } from "./shipped.js";
import { adviceFor, HOOK, SCRIPT, STYLES } from "./site-advice.js";
import { workflowsFor } from "./workflows.js";

interface Adoption {
  created: string[];
  kept: string[];
  hints: string[];
}

const textOf = (absolute: string): string => readFileSync(absolute, "utf8").replaceAll("\r", "");

/** Of the folders with one of these names, the one with the most Markdown files. */
function fullestFolder(root: string, names: string): string | undefined {
  const ignore = ["**/node_modules/**", "**/third_party/**", "**/vendor/**", "site/**", "build/**"];
  const found = globSync(`**/{${names}}`, {
    cwd: root,
    onlyDirectories: true,
    expandDirectories: false,
    deep: 4,
    caseSensitiveMatch: false,
    followSymbolicLinks: false,
    ignore,
  });
  const pagesIn = (folder: string): number =>
    readdirSync(join(root, folder)).filter((name) => name.endsWith(".md")).length;
  const holdsRecords = (folder: string): boolean =>
    pagesIn(folder) > 0 ||
    readdirSync(join(root, folder)).every((name) => name.startsWith(".") || /^adrs?$/.test(name));
  return rankBy(
    found
      .map((folder) => folder.replace(/\/$/, ""))
      .filter(holdsRecords)
      .sort(naturalOrder),
    pagesIn,
  )[0];
}

/** `git@host:owner/name.git` or an https remote, as a web address without credentials. */
function repositoryOf(root: string): string | undefined {
  const remote = git(root, ["remote", "get-url", "origin"])?.trim() ?? "";
  const [, host, path] =
    /^(?:\w+:\/\/)?(?:[^/]*@)?([\w-]+(?:\.[\w-]+)+)(?::\d+(?=\/))?[:/](.+?)(?:\.git)?\/?$/.exec(remote) ?? [];
  return host && `https://${host}/${path}`;
}

function detectConfig(root: string, docsDir: string | undefined): Record<string, string | undefined> {
  const has = (path: string): boolean => existsSync(join(root, path));
  const isHandKept = (path: string): boolean => has(path) && !hasStamp(textOf(join(root, path)));
  const adrs = fullestFolder(root, "adr,adrs,decisions,decision-records,architecture-decisions");
  const docs = docsDir ?? (adrs?.includes("/") ? adrs.split("/")[0] : has("docs") ? "docs" : ".");
  const research = fullestFolder(root, "research,digests") ?? posix.join(docs ?? ".", "research");
  const isOurData = globSync("data/*/run.yaml", { cwd: root }).length > 0;
  const isDataTaken = !isOurData && (has("data") || git(root, ["check-ignore", "data/0001-digest/run.yaml"]) !== null);
  const hasPages = globSync("*.md", { cwd: join(root, research) }).some((name) => !isHandKept(join(research, name)));
  return {
    data: isDataTaken ? "research-data" : "data",
    research,
    adrs: adrs ?? posix.join(research, "adr"),
    // MkDocs takes a README for the index, and another program's templates are not meant for us.
    index: ["index.md", "README.md"].some((name) => isHandKept(join(research, name))) ? "digests.md" : undefined,
    decisions: isHandKept(join(research, "decisions.md")) ? "evidence.md" : undefined,
    templates: has("templates") ? "research-templates" : undefined,
    // A project that has pages keeps them as they are, and its links are part of them.
    overviews: hasPages ? "committed" : "site",
    repository: hasPages ? undefined : repositoryOf(root),
  };
}

/** Adopts a repository. Only files that are missing are written. */
export function initProject(root: string, withWorkflows: boolean): Adoption {
  const adoption: Adoption = { created: [], kept: [], hints: [] };
  const add = (path: string, content: () => string): void => {
    const exists = lstatSync(join(root, path), { throwIfNoEntry: false }) !== undefined;
    (exists ? adoption.kept : adoption.created).push(path);
    if (exists) return;
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeWhole(join(root, path), content(), path);
  };

  const theirs = readSiteConfig(openProject(root).files);
  add(CONFIG_FILE, () => stringify(detectConfig(root, theirs?.docsDir)));
  const { config } = openProject(root);
  const { research, adrs } = config;
  const top = research.split("/")[0] ?? research;
  const site = theirs?.docsDir ?? (isWithin(adrs, research) || !isWithin(adrs, top) ? research : top);
  add(theirs?.path ?? "mkdocs.yml", () =>
    shipped("mkdocs.yml")
      .replace(/^docs_dir: .*/m, () => stringify({ docs_dir: site }).trim())
      .replace(/^hooks: .*/m, () => stringify({ hooks: [posix.join(site, HOOK)] }).trim()),
  );
  if (isWithin(research, site)) {
    const others = [STYLES, HOOK, SCRIPT].flatMap((asset) => {
      const [path, ours] = [posix.join(site, asset), shipped(`research/${asset}`)];
      add(path, () => ours);
      return existsSync(join(root, path)) && textOf(join(root, path)) === ours.replaceAll("\r", "") ? [] : [path];
    });
    if (others.length > 0)
      adoption.hints.push(
        `Not as this release has them: ${others.join(", ")}. To update one, delete it and run "ncu-digest init" again.`,
      );
    add(posix.join(site, "assets/.gitignore"), () => "__pycache__/\n");
  }
  const workflows = withWorkflows ? workflowsFor(root, theirs) : { files: [], hints: [] };
  for (const [path, content] of workflows.files) add(path, () => content);

  adoption.hints.push(`Digests go to ${research}/, and ADRs are read from ${adrs}/.`, ...workflows.hints);
  if (theirs) adoption.hints.push(...adviceFor(theirs, config));
  if (!isWithin(adrs, site))
    adoption.hints.push(`${adrs}/ is outside the site's docs_dir, so links to ADRs will work only on GitHub.`);
  return adoption;
}
