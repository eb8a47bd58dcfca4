import { scaleLinear } from "d3-scale";
import { sum } from "../../support/collections.js";
import { percent } from "../markdown/format.js";
import type { ProfileView } from "../profile-view.js";
import { CHARACTER_WIDTH, CLASS_COLOURS, chart, element, label, MUTED, RULE, WIDTH } from "./svg.js";

const MOST_BARS = 12;
const ROW = 22;

export function timeShareChart({ kernels }: ProfileView): string | null {
  const timed = kernels.filter(({ share }) => share !== null);
  if (timed.length < 3) return null;
  const rest = timed.slice(MOST_BARS);
  const bars = timed.slice(0, MOST_BARS).map((kernel) => ({
    name: kernel.label,
    share: kernel.share ?? 0,
    fill: CLASS_COLOURS[kernel.class],
    note: kernel.class === "unknown" ? "" : ` ${kernel.class}`,
  }));
  if (rest.length > 0)
    bars.push({ name: `${rest.length} more`, share: sum(rest.map(({ share }) => share ?? 0)), fill: RULE, note: "" });
  const left = 24 + Math.max(...bars.map(({ name }) => name.length)) * CHARACTER_WIDTH;
  const width = scaleLinear([0, Math.max(...bars.map(({ share }) => share))], [0, WIDTH - left - 150]);
  const parts = bars.flatMap(({ name, share, fill, note }, at) => {
    const y = 42 + at * ROW;
    return [
      label(left - 8, y + 12, name, { "text-anchor": "end" }),
      element("rect", { x: left, y, width: Math.max(1, width(share)), height: 16, fill }),
      label(left + width(share) + 6, y + 12, percent(share) + note, { fill: MUTED }),
    ];
  });
  return chart("Share of kernel time", 52 + bars.length * ROW, parts);
}
