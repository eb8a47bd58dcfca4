import type { Project } from "../project/config.js";
import { InputError } from "../support/errors.js";
import type { CaptureJob } from "./capture.js";
import { NewStore } from "./folder/new-store.js";
import { describeMachine } from "./machine.js";
import { withBuilds } from "./plan/builds.js";
import { type TypedOrder, USUAL_SETTINGS } from "./plan/order.js";
import { requireSound } from "./plan/require-sound.js";
import { planRuns } from "./plan/steps.js";

/** Profiles every variant into a new digest. */
export function freshJob(project: Project, typed: TypedOrder): CaptureJob {
  const order = { ...typed, isCompared: typed.variants.length > 1, settings: { ...USUAL_SETTINGS, ...typed.settings } };
  if (!order.isCompared && order.endToEnd)
    throw new InputError("end-to-end figures and scores compare variants, so give --variant at least twice");
  requireSound(order);
  return {
    project,
    order,
    steps: withBuilds(order, planRuns(order)),
    openStore: () => new NewStore(project, order, describeMachine(project.files.root)),
  };
}
