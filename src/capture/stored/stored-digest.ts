import { isSameGpu } from "../../gpu/gpu-name.js";
import { NCU_SETTINGS } from "../../gpu/ncu-settings.js";
import type { Run } from "../../model/run.js";
import type { Series } from "../../model/series.js";
import { agree, reportedBy, statedFor } from "../../profile/conditions.js";
import type { Project } from "../../project/config.js";
import { findFolder, listDataFolders } from "../../project/data-folders.js";
import { readSpec } from "../../study/description.js";
import { loadStudy, type Study } from "../../study/from-folder.js";
import { distinct } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { suggest } from "../../support/suggest.js";
import { gpuNames, ncuVersion } from "../machine.js";
import { type CaptureOrder, type Placeholder, SETTING_OPTIONS, USUAL_SETTINGS } from "../plan/order.js";

const MOST_EXAMPLES = 4;

export async function openDigest(project: Project, typed: string): Promise<Study> {
  const folder = findFolder(listDataFolders(project).folders, typed);
  const study = await loadStudy(project, readSpec(project, folder));
  const { series, conditions } = study.analysis;
  if (!series.some(({ runs }) => runs.length > 0))
    throw new InputError("this digest has no captures of its own. Name one that has.", folder.path);
  if (conditions.tool !== "ncu")
    throw new InputError(`its runs were timed by ${conditions.tool}, so ncu's times cannot join them`, folder.path);
  return study;
}

/** Whoever can edit a data folder must not choose what runs here, so its commands are shown and never run. */
export function typeAgain({ folder, spec }: Study, what: string): InputError {
  const { reproducer } = spec.data;
  const hint = reproducer
    ? `\nIts run.yaml says that it was captured like this:\n${reproducer.replace(/^/gm, "  ")}`
    : "";
  return new InputError(`capture runs only what you type, so ${what}${hint}`, folder.path);
}

/** The typed variants or workloads, which must be some of the digest's. Where it has only one, that is meant. */
export function matchedTo(
  study: Study,
  kind: "variant" | "workload",
  typed: Placeholder[],
  names: string[],
): Placeholder[] {
  const known = names.filter(Boolean);
  if (typed[0]?.name === "") {
    if (known.length <= 1) return [{ name: known[0] ?? "" }];
    const isSwept = kind === "variant" && study.spec.data.variants?.[known[0] ?? ""]?.parameters;
    const options = known.slice(0, MOST_EXAMPLES).map((name) => `--${kind} '${name}=…'`);
    throw typeAgain(
      study,
      isSwept
        ? "give its --param options again."
        : `say what {${kind}} stands for in the command: ${options.join(" ")}`,
    );
  }
  const stray = typed.find(({ name }) => !known.includes(name));
  if (stray) throw new InputError(`it has no ${kind} "${stray.name}".${suggest(stray.name, known)}`, study.folder.path);
  return typed;
}

/** The profiler's settings of the stored runs. One that they do not record is as typed, or the usual one. */
export function settingsOf(
  { folder }: Study,
  series: Series[],
  typed: Partial<CaptureOrder["settings"]>,
): CaptureOrder["settings"] {
  const setting = (name: keyof CaptureOrder["settings"]): string => {
    const stored = distinct(series.flatMap((one) => statedFor(one, name)).map(({ value }) => value));
    const value = typed[name] ?? NCU_SETTINGS[name].find((known) => known === stored[0]) ?? USUAL_SETTINGS[name];
    if (stored.every((other) => other === value)) return value;
    throw new InputError(
      `its runs were made with ${SETTING_OPTIONS[name]} ${stored.join(" and ")}, so runs with ${value} cannot be set beside them`,
      folder.path,
    );
  };
  const clockControl = setting("clockControl");
  // Locking the clocks changes the GPU for all its users, so a data folder cannot ask for it.
  if (clockControl !== (typed.clockControl ?? USUAL_SETTINGS.clockControl))
    throw new InputError(
      `its runs were made with locked clocks. If you may lock this GPU's, add --clock-control ${clockControl}.`,
      folder.path,
    );
  return { clockControl, cacheControl: setting("cacheControl"), replayMode: setting("replayMode") };
}

function otherGpu({ folder }: Study, stored: string, here: string): InputError {
  return new InputError(
    `its runs were made on another GPU (${stored}; here ${here}). Times of two GPUs cannot be compared, so capture a new digest on this one.`,
    folder.path,
  );
}

/** It needs ncu and the stored GPU. The driver is asked, so that no run is spent on the wrong machine. */
export function requireMachine(study: Study, series: Series[]): void {
  ncuVersion();
  const here = gpuNames();
  const stored = series.flatMap((one) => statedFor(one, "gpu"));
  const missing = stored.find(
    ({ value }) => !value.split(" and ").every((gpu) => here.some((name) => isSameGpu(name, gpu, true))),
  );
  if (here.length > 0 && missing) throw otherGpu(study, missing.value, distinct(here).join(" and "));
}

/** The profile itself has the last word, since a machine may have several GPUs. */
export function requireSameGpu(study: Study, series: Series[], run: Run): void {
  for (const fact of ["gpu", "cc", "sms"] as const) {
    const [here] = reportedBy([run], fact);
    const other = here && series.flatMap((one) => statedFor(one, fact)).find((stored) => !agree(fact, [stored, here]));
    const label = fact === "gpu" ? "" : `${fact} `;
    if (here && other) throw otherGpu(study, label + other.value, label + here.value);
  }
}
