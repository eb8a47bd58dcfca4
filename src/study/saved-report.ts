import { mayBeOwn } from "../identity/identify.js";
import { functionName } from "../identity/parse-name.js";
import { exportedPage } from "../input/ncu/binary-report.js";
import { readSession, type Session } from "../input/ncu/session.js";
import { readSourcePage } from "../input/ncu/source-page/read-source-page.js";
import type { SourcePage } from "../model/code.js";
import type { Kernel } from "../model/kernel.js";
import type { Run } from "../model/run.js";
import { distinct, rankBy } from "../support/collections.js";
import { InputError } from "../support/errors.js";

/** Exporting source takes ncu seconds a kernel, and a page discusses only the largest. */
const MOST_KERNELS = 20;

/** The largest kernels that the user may be able to edit, with every launch shape of each. */
export function largestOwnKernels(kernels: Kernel[]): Kernel[] {
  const own = rankBy(
    kernels.filter(({ name }) => mayBeOwn(name)),
    ({ totalNs }) => totalNs,
  );
  const names = distinct(own.map(({ name }) => functionName(name))).slice(0, MOST_KERNELS);
  return own.filter(({ name }) => names.includes(functionName(name)));
}

/** The source page of the largest kernels that the user can edit; null if the report counted no instructions by line. */
async function sourcePageOf(report: string, { file, kernels }: Run): Promise<SourcePage | null> {
  const counted = kernels.filter(({ metrics }) => metrics.uniformBranches !== undefined);
  const all = largestOwnKernels(counted).map(({ name }) => functionName(name));
  const names = distinct(all.filter((name) => /^\w+$/.test(name)));
  if (names.length === 0) return null;
  // One launch shows a kernel's code. A name with several shapes or template arguments needs more of them.
  const launches = distinct(all).length === all.length ? "1" : "^[1-4]?[0-9]$";
  const filter = ["--print-source", "cuda,sass", "--kernel-id", `::regex:^(${names.join("|")})$:${launches}`];
  const read = (options: string[]) => readSourcePage(file, exportedPage(report, "source", options), process.cwd());
  const page = await read(filter);
  // Without a line table, ncu prints nothing in that form.
  const found = page.functions.length > 0 ? page : await read(filter.slice(2));
  return found.functions.length > 0 || found.unusable ? found : null;
}

/** The same, for a caller that has its own way to say that the page is unusable. */
export async function exportSource(report: string, run: Run): Promise<SourcePage | null> {
  const page = await sourcePageOf(report, run);
  if (page?.unusable) throw new InputError(page.unusable, page.file);
  return page;
}

/** What a binary report holds besides its raw page. */
export async function restOfReport(report: string, run: Run): Promise<{ session: Session; source: SourcePage | null }> {
  const [session, source] = await Promise.all([
    readSession(exportedPage(report, "session")),
    sourcePageOf(report, run),
  ]);
  return { session, source };
}
