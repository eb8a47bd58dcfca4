import { scaleLinear } from "d3-scale";
import { sum } from "../../support/collections.js";
import { percent } from "../markdown/format.js";
import type { ProfileView } from "../profile-view.js";
import { CLASS_COLOURS, chart, element, fitted, label, MUTED, RULE, WIDTH } from "./svg.js";

const MOST_BARS = 12;
const ROW = 34;

export function timeShareChart({ kernels }: ProfileView): string | null {
  const timed = kernels.filter(({ share }) => share !== null);
  if (timed.length < 3) return null;
  const rest = timed.slice(MOST_BARS);
  const bars = timed.slice(0, MOST_BARS).map((kernel) => ({
    name: kernel.label,
    share: kernel.share ?? 0,
    fill: CLASS_COLOURS[kernel.class],
    note: kernel.class === "unknown" ? "" : `${kernel.class}, `,
  }));
  if (rest.length > 0)
    bars.push({ name: `${rest.length} more`, share: sum(rest.map(({ share }) => share ?? 0)), fill: RULE, note: "" });
  const width = scaleLinear([0, Math.max(...bars.map(({ share }) => share))], [0, WIDTH - 32]);
  const parts = bars.flatMap(({ name, share, fill, note }, at) => {
    const y = 54 + at * ROW;
    return [
      label(16, y, fitted(name, 30)),
      label(WIDTH - 16, y, note + percent(share), { "text-anchor": "end", fill: MUTED }),
      element("rect", { x: 16, y: y + 5, width: Math.max(1, width(share)), height: 10, fill }),
    ];
  });
  return chart("Share of kernel time", 48 + bars.length * ROW, parts);
}
