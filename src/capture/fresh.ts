import type { Project } from "../project/config.js";
import { readSpec } from "../study/description.js";
import { loadStudy } from "../study/from-folder.js";
import type { CaptureJob } from "./capture.js";
import { NewStore } from "./folder/new-store.js";
import { describeMachine } from "./machine.js";
import { isSweep, type TypedOrder, USUAL_SETTINGS } from "./plan/order.js";
import { requireSound } from "./plan/require-sound.js";
import { planRuns } from "./plan/steps.js";
import { suitsTimeline } from "./timeline.js";
import { everyKernelIn, isDiscussed } from "./wanted.js";

/** Profiles every variant into a new digest. */
export function freshJob(project: Project, typed: TypedOrder): CaptureJob {
  const asked = { ...typed, isCompared: typed.variants.length > 1, settings: { ...USUAL_SETTINGS, ...typed.settings } };
  const order = { ...asked, takesTimeline: suitsTimeline(asked) };
  requireSound(order);
  return {
    project,
    order,
    steps: planRuns(order),
    async wanted(journal, folder) {
      const wantedBy = everyKernelIn(journal);
      if (!folder || !isSweep(order) || order.allCounters) return wantedBy;
      const { analysis } = await loadStudy(project, readSpec(project, folder));
      return (step) => (isDiscussed(analysis, step) ? wantedBy(step) : null);
    },
    openStore: () => new NewStore(project, order, describeMachine(project.files.root)),
  };
}
