import type { Session } from "../../input/ncu/session.js";
import { isRun } from "../../profile/read-capture.js";
import type { VariantSpec } from "../../project/run-schema.js";
import { distinct } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { SETTING_OPTIONS } from "../plan/order.js";
import type { GivenFile } from "./given-file.js";

type Provenance = Pick<VariantSpec, "hardware" | "profiler">;

/** Times that were taken under different settings cannot be pooled. */
export function requireOneSetting(files: GivenFile[]): void {
  for (const [name, option] of Object.entries(SETTING_OPTIONS) as [keyof Session["settings"], string][]) {
    const [first, ...others] = files.flatMap(({ path, report }) => {
      const value = report?.session.settings[name];
      return value ? [{ path, value }] : [];
    });
    const other = others.find(({ value }) => value !== first?.value);
    if (first && other)
      throw new InputError(
        `this is not a repeat of ${first.path}: it has ${option} ${other.value}, not ${first.value}`,
        other.path,
      );
  }
}

/** The settings and versions that every one of these runs has. A CSV has none, so nothing is said for it. */
export function provenanceOf(files: GivenFile[]): Provenance {
  const sessions = files.filter(({ capture }) => isRun(capture)).map(({ report }) => report?.session);
  const shared = (facts: (session: Session) => Record<string, string | null>): object | undefined => {
    const all = sessions.map((session) => (session ? facts(session) : {}));
    const known = Object.entries(all[0] ?? {}).filter(
      ([name, value]) => value !== null && distinct(all.map((one) => one[name])).length === 1,
    );
    return known.length > 0 ? Object.fromEntries(known) : undefined;
  };
  return {
    hardware: shared(({ versions: { driver, cuda } }) => ({ driver, cuda })),
    profiler: shared(({ versions, settings }) => ({ version: versions.profiler, ...settings })),
  };
}
