import { sizesAmong } from "../compare/sweep/trials.js";
import { varyingIn } from "../model/setting.js";
import type { Project } from "../project/config.js";
import { present } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import type { CaptureJob } from "./capture.js";
import { NewStore } from "./folder/new-store.js";
import { describeMachine } from "./machine.js";
import { withBuilds } from "./plan/builds.js";
import { type CaptureOrder, type TypedOrder, USUAL_SETTINGS } from "./plan/order.js";
import { requireSound } from "./plan/require-sound.js";
import { planRuns } from "./plan/steps.js";

/** A page cannot name a best setting where only the problem grows, and that should show before the runs. */
function requireKnob({ variants }: CaptureOrder): void {
  const settings = present(variants.map(({ parameters }) => parameters));
  const sizes = settings.length > 1 ? sizesAmong(settings, undefined) : [];
  if (sizes.length > 0 && sizes.length === varyingIn(settings).length)
    throw new InputError(
      `${sizes.join(", ")} would be read as the size of the problem, so no setting could be the best. Give sizes with --workload, or rename the parameter.`,
    );
}

/** Profiles every variant into a new digest. */
export function freshJob(project: Project, typed: TypedOrder): CaptureJob {
  const order = { ...typed, isCompared: typed.variants.length > 1, settings: { ...USUAL_SETTINGS, ...typed.settings } };
  if (!order.isCompared && order.endToEnd)
    throw new InputError("end-to-end figures and scores compare variants, so give --variant at least twice");
  requireSound(order);
  requireKnob(order);
  return {
    project,
    order,
    steps: withBuilds(order, planRuns(order)),
    openStore: () => new NewStore(project, order, describeMachine(project.files.root)),
  };
}
