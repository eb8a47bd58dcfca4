import * as z from "zod";
import { settingText } from "../../model/setting.js";
import { codeSpan, escapeText } from "../../pages/markdown/escape.js";
import { percent, time } from "../../pages/markdown/format.js";
import type { StoredPage } from "../../records/page-record.js";

const first = <T extends z.ZodType>(item: T): z.ZodType<z.output<T> | undefined> =>
  z.array(item).transform(([only]) => only);
const kernel = z.object({
  label: z.string(),
  share: z.number().nullable(),
  class: z.string(),
  causes: first(z.object({ id: z.string() })),
});
const sweep = z.object({
  kernel: z.string(),
  workload: z.string().nullable(),
  best: z.record(z.string(), z.string()),
  per: z.string(),
  winner: z.object({ timeNs: z.number() }),
  points: z.object({ length: z.number() }),
  tied: z.object({ length: z.number() }).nullish(),
  earlier: z.array(z.unknown()).nullish(),
  common: z.unknown(),
});
const facts = z.object({
  profile: z.object({ kernels: first(kernel) }).optional(),
  sweeps: z.object({ rows: first(sweep) }).optional(),
});
const STATED = /^- \*\*(?:Verdict|Best setting)\*\*.*?: (.*)|^Across the digests that this one sums up, (.*)\.$/m;
const CAUSE = /^- \*\*Why\*\*: .*?; the cause is ([^.,]+)/m;

function findingIn({ facts: stored, text, verdict }: StoredPage): string | null {
  const { profile, sweeps } = facts.safeParse(stored).data ?? {};
  if (sweeps?.rows) {
    const { kernel, best, workload, winner, per, points, tied, earlier, common } = sweeps.rows;
    const where = workload ? ` at ${escapeText(workload)}` : "";
    return [
      `${codeSpan(kernel)} is fastest with **${codeSpan(settingText(best))}**${where}: ${time(winner.timeNs)} a ${per}`,
      `, of ${points.length} settings`,
      tied ? ` (${tied.length} more cannot be told from it)` : "",
      earlier?.length && !common ? "; the best setting changes with the workload" : "",
    ].join("");
  }
  if (!profile?.kernels) return STATED.exec(text)?.slice(1).find(Boolean) ?? verdict;
  const { label, share, class: kind, causes } = profile.kernels;
  return [
    codeSpan(label),
    share === null ? "" : `, ${escapeText(percent(share))} of the time`,
    kind === "unknown" ? "" : `: ${escapeText(kind)}`,
    causes ? ` (${CAUSE.exec(text)?.[1] ?? escapeText(causes.id)})` : "",
  ].join("");
}

/** Fills in what the record lacks: the finding in one of 0.2.0, and the date in one of 0.1.0. */
export function withMissingFields(page: StoredPage): StoredPage {
  if (page.date && !page.facts) return page;
  return {
    ...page,
    finding: page.finding ?? (page.facts ? findingIn(page) : null),
    date: page.date ?? /^- \*\*Date\*\*: ([\d-]+)$/m.exec(page.text)?.[1],
  };
}
