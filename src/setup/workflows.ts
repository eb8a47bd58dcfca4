// The shipped workflows, fitted to the repository that adopts them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shlex";
import { globSync } from "tinyglobby";
import { stringify } from "yaml";
import { defaultBranch, git } from "../project/git.js";
import type { SiteConfig } from "../project/site-config.js";
import { naturalOrder } from "../support/text.js";
import { shipped } from "./shipped.js";

interface Workflows {
  files: [path: string, content: string][];
  hints: string[];
}

const CHECK = ".github/workflows/digests.yml";
const PUBLISH = ".github/workflows/digests-pages.yml";
const DEPLOYS = /^[^#\n]*(?:deploy-pages|gh-deploy|gh-pages|pages-deploy|ghp-import|mike deploy|pages: *write)/m;
const RUN = "npx --no -- ncu-digest";
/** By lockfile and a text in it. Yarn 2 and later may leave no node_modules for npx to look in. */
const MANAGERS = [
  { lockfile: "package-lock.json", install: "npm ci" },
  { lockfile: "pnpm-lock.yaml", install: "corepack pnpm install --frozen-lockfile" },
  {
    lockfile: "yarn.lock",
    text: /^__metadata:/m,
    install: "corepack yarn install --immutable",
    run: "corepack yarn run ncu-digest",
  },
  { lockfile: "yarn.lock", install: "corepack yarn install --frozen-lockfile" },
];
// There is no guessing a registry name here: a stranger could own it.
const FROM_VARIABLE = `npm install --no-save "\${NCU_DIGEST:?Set the repository variable NCU_DIGEST to the Git URL of ncu-digest}"
        env:
          NCU_DIGEST: \${{ vars.NCU_DIGEST }}`;

function filesMatching(root: string, patterns: string[], text = /^/): string[] {
  return globSync(patterns, { cwd: root, dot: true })
    .sort(naturalOrder)
    .filter((path) => text.test(readFileSync(join(root, path), "utf8")));
}

const scalar = (text: string): string => stringify(text, { lineWidth: 0 }).trim();

/** Installs and runs ncu-digest as the repository's own package manager does. */
function withManager(root: string, { files, hints }: Workflows): Workflows {
  const isDependency = filesMatching(root, ["package.json"], /"ncu-digest"\s*:/).length > 0;
  const locked = MANAGERS.find(({ lockfile, text }) => filesMatching(root, [lockfile], text).length > 0);
  const { install = "npm install", run = RUN } = (isDependency ? locked : { install: FROM_VARIABLE, run: RUN }) ?? {};
  const hint =
    "No package.json here lists ncu-digest, so the workflows install it from the repository variable NCU_DIGEST. Set that to its Git URL.";
  return {
    files: files.map(([path, content]) => [path, content.replace("npm ci", () => install).replaceAll(RUN, run)]),
    hints: isDependency ? hints : [hint, ...hints],
  };
}

/** The repository's own pinned list if it has one. Otherwise MkDocs names the packages for its theme and plugins. */
function siteInstall(root: string, { plugins }: SiteConfig, usual: string): string {
  const [list] = filesMatching(root, ["{,*/}*requirements*.txt", "requirements/*.txt"], /^mkdocs/im);
  if (list) return `- run: ${scalar(`pip install -r ${quote(list)}`)}`;
  const name = scalar(
    `Install what MkDocs needs for its theme, extensions and plugins (${[...plugins.keys()].join(", ") || "none"})`,
  );
  return `${usual}\n      - name: ${name}\n        run: mkdocs get-deps | xargs --no-run-if-empty pip install "mkdocs<2"`;
}

function publishWorkflow(root: string, site: SiteConfig | null): Workflows {
  const hasBranch = git(root, ["show-ref", "gh-pages"]) !== null;
  const [deployer = hasBranch && "the gh-pages branch"] = filesMatching(
    root,
    [".github/workflows/*.{yml,yaml}"],
    DEPLOYS,
  );
  if (deployer && deployer !== PUBLISH)
    return {
      files: [],
      hints: [`GitHub Pages is already published by ${deployer}, so no second deployment was added.`],
    };
  const readsHistory = [...(site?.plugins.keys() ?? [])].some((name) => /^(?:git-|rss$)/.test(name));
  const content = shipped(PUBLISH)
    .replace("[main]", () =>
      stringify([defaultBranch(root)], { collectionStyle: "flow", flowCollectionPadding: false }).trim(),
    )
    .replace("path: site", () => `path: ${scalar(site?.siteDir ?? "site")}`)
    .replace(/- run: pip install.*/, (usual) => (site ? siteInstall(root, site, usual) : usual))
    .replace(/ *persist-credentials/, (line) => (readsHistory ? `          fetch-depth: 0\n${line}` : line))
    // A site that is not ours may have warnings that its owners live with.
    .replace(" --strict", (strict) => (site ? "" : strict));
  return { files: [[PUBLISH, content]], hints: [] };
}

/** `site` is the repository's own mkdocs.yml, or null where ours is used. */
export function workflowsFor(root: string, site: SiteConfig | null): Workflows {
  const { files, hints } = publishWorkflow(root, site);
  return withManager(root, { files: [[CHECK, shipped(CHECK)], ...files], hints });
}
