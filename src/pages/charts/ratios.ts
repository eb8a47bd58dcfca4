import { scaleLog } from "d3-scale";
import type { Change } from "../../compare/judge.js";
import type { KernelChange } from "../../compare/kernel-change.js";
import { clip } from "../../support/text.js";
import type { ComparisonView } from "../comparison-view.js";
import { change as changeText } from "../markdown/format.js";
import { CHARACTER_WIDTH, chart, element, INK, label, line, MUTED, WIDTH } from "./svg.js";

const ROW = 20;
const MOST_KERNELS = 8;
const TICKS = [0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.98, 1.02, 1.05, 1.1, 1.25, 1.5, 2, 4, 10, 100];
const COLOURS: Record<string, string> = { faster: "#007a59", slower: "#c44e00", same: INK };

interface Row {
  name: string;
  isTotal: boolean;
  change: Change | KernelChange;
}

function rowsOf({ all, detailed }: ComparisonView): Row[] {
  return all.flatMap(({ variant, workload, total }) => {
    const kernels = detailed.find((view) => view.variant === variant && view.workload === workload)?.rows ?? [];
    const shown = kernels.filter(
      (kernel, at) => kernels.length > 1 && (at < MOST_KERNELS || kernel.verdict === "slower"),
    );
    return [
      { name: `${[variant, workload].filter(Boolean).join(", ")}: total`, isTotal: true, change: total },
      ...shown.map((change) => ({ name: change.label, isTotal: false, change })),
    ];
  });
}

/** Each ratio with its interval, against the band of the margin. */
export function ratioChart(comparison: ComparisonView): string | null {
  const rows = rowsOf(comparison).filter(({ change }) => change.ratio !== null);
  if (!rows.some(({ change }) => change.interval)) return null;
  const band = [1 - comparison.margin / 100, 1 + comparison.margin / 100] as const;
  const extent = [...band, ...rows.flatMap(({ change }) => change.interval ?? [change.ratio ?? 1])];
  const left = 28 + Math.min(44, Math.max(...rows.map(({ name }) => name.length))) * CHARACTER_WIDTH;
  const x = scaleLog(
    [Math.max(0.01, Math.min(...extent)) / 1.02, Math.min(100, Math.max(...extent)) * 1.02],
    [left, WIDTH - 156],
  ).clamp(true);
  const [top, bottom] = [42, 46 + rows.length * ROW];
  const [least = 1, most = 1] = x.domain();
  const ticks = [1];
  for (const tick of TICKS)
    if (tick > least && tick < most && ticks.every((other) => Math.abs(x(other) - x(tick)) > 36)) ticks.push(tick);
  const marks = rows.flatMap(({ name, isTotal, change: { ratio, interval, verdict } }, at) => {
    const [y, fill] = [top + 12 + at * ROW, COLOURS[verdict] ?? MUTED];
    return [
      label(left - 10, y + 4, clip(name, 44), { "text-anchor": "end", "font-weight": isTotal ? "bold" : "normal" }),
      ...(interval ? [line(x(interval[0]), y, x(interval[1]), y, fill, { "stroke-width": 2 })] : []),
      element("circle", { cx: x(ratio ?? 1), cy: y, r: 3, fill }),
      label(WIDTH - 146, y + 4, `${changeText(ratio ?? 1)}, ${verdict}`, { fill }),
    ];
  });
  return chart(`Kernel time over ${clip(comparison.baseline, 30)}'s; the band is the margin`, bottom + 30, [
    element("rect", { x: x(band[0]), y: top, width: x(band[1]) - x(band[0]), height: bottom - top, fill: "#eef1f4" }),
    ...ticks.flatMap((tick) => [
      line(x(tick), top, x(tick), bottom, tick === 1 ? MUTED : undefined),
      label(x(tick), bottom + 17, `${tick}×`, { "text-anchor": "middle", fill: MUTED }),
    ]),
    ...marks,
  ]);
}
