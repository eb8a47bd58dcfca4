import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withoutMentions } from "../../pages/markdown/escape.js";
import type { Project } from "../../project/config.js";
import { changedSince, forkPoint } from "../../project/git.js";
import { distinct } from "../../support/collections.js";
import type { InputError } from "../../support/errors.js";
import { clip } from "../../support/text.js";
import { planBuild } from "../plan.js";
import { RecordsOfBuild } from "../records-of-build.js";
import { reviewIn } from "../regressions.js";

import { shelfAt } from "./base.js";
import { doubtedSince } from "./doubted.js";
import { type Entry, entriesOf } from "./entries.js";
import { foldersTouched, isRemeasured } from "./touched.js";

/** GitHub takes 65,536 characters in a comment. Counting bytes stays under that for any text. */
const MOST_BYTES = 65_000;
const MOST_ERRORS = 10;

/** A Markdown comment on what the working tree changes in the digests since it left `ref`. Empty if nothing moved. */
export async function pullRequestSummary(
  project: Project,
  ref: string,
): Promise<{ markdown: string; errors: InputError[] }> {
  const { files } = project;
  const commit = forkPoint(files.root, ref);
  const plan = await planBuild(project);
  const changed = distinct([...changedSince(files.root, commit), ...plan.changes.map(({ path }) => path)]);
  const touched = foldersTouched(changed, plan);
  const scratch = mkdtempSync(join(tmpdir(), "ncu-digest-"));
  try {
    const base = shelfAt(commit, touched, plan, scratch);
    const all = entriesOf(touched, plan, base);
    const digests = all.filter(
      ({ state, unreadable, differences }) => state !== "changed" || unreadable || differences.length > 0,
    );
    const remeasured = all
      .filter(({ state, folder }) => state !== "moved" && isRemeasured(folder, changed, plan))
      .map(({ folder }) => folder);
    const { regressions: losses, uncompared } = await reviewIn(plan, remeasured);
    const regressions = losses.filter(({ doubt, isAssumed }) => !doubt && !isAssumed);
    const suspected = losses.filter(({ doubt, isAssumed }) => doubt || isAssumed);
    const doubted = doubtedSince(new RecordsOfBuild(base, plan.studies).library(), plan.library);
    const stale = plan.changes.map(({ path }) => path).filter((path) => path.endsWith(".md"));
    const errors = plan.errors.slice(0, MOST_ERRORS).map(({ message }) => clip(message, 300));
    const lengths = [digests, regressions, suspected, uncompared, doubted].map(({ length }) => length);
    if (Math.max(...lengths, stale.length, errors.length) === 0) return { markdown: "", errors: [] };
    for (let shown = Math.max(...lengths); ; shown = Math.floor(shown * 0.8)) {
      const rendered = plan.templates.render("pull-request", {
        base: ref,
        regressions: regressions.slice(0, shown),
        moreRegressions: Math.max(0, regressions.length - shown),
        suspected: suspected.slice(0, shown),
        moreSuspected: Math.max(0, suspected.length - shown),
        uncompared: uncompared.slice(0, shown),
        moreUncompared: Math.max(0, uncompared.length - shown),
        doubted: doubted.slice(0, shown),
        moreDoubted: Math.max(0, doubted.length - shown),
        digests: digests.slice(0, shown) as Entry[],
        omitted: Math.max(0, digests.length - shown),
        stale,
        errors,
      });
      const markdown = withoutMentions(rendered);
      if (shown === 0 || Buffer.byteLength(markdown) <= MOST_BYTES) return { markdown, errors: plan.errors };
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
