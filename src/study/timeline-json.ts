import type { ProfiledSeries } from "../diagnose/profile.js";
import type { Timeline } from "../model/timeline.js";
import { stepRecommendations } from "./step-recommendations.js";
import { usualTimeline } from "./timeline.js";

/** Of the trace with the median step. */
export interface TimelineJson extends Omit<Timeline, "kernelTimes" | "typical" | "examined" | "withStall"> {
  /** Causes and changes to kernels together, by the share of a step that each would save. */
  recommendations: { id: string; kernels: string[]; gain: number | null; savedNs: number | null }[];
}

export function timelineJson(series: ProfiledSeries): TimelineJson | null {
  const timeline = usualTimeline(series);
  if (!timeline) return null;
  const { kernelTimes: _times, typical: _typical, examined: _examined, withStall: _stall, ...shown } = timeline;
  const recommendations = stepRecommendations(timeline, series.profile).map(({ cause, kernels, gain, savedNs }) => ({
    id: cause?.id ?? kernels?.id ?? "",
    kernels: kernels?.kernels ?? [],
    gain,
    savedNs,
  }));
  return { ...shown, recommendations };
}
