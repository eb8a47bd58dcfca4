import { scaleLog } from "d3-scale";
import type { Change } from "../../compare/judge.js";
import type { KernelChange } from "../../compare/kernel-change.js";
import { clip } from "../../support/text.js";
import { capped } from "../capped.js";
import type { ComparisonView } from "../comparison-view.js";
import { change as changeText } from "../markdown/format.js";
import { CHARACTER_WIDTH, chart, element, INK, label, line, MUTED, type Scale } from "./svg.js";

/** Narrow enough for its text to stay legible on a phone, which is why each name stands above its mark. */
const NARROW = 420;
const EDGE = 16;
const ROW = 34;
const TOP = 62;
const MOST_ROWS = 16;
const MOST_KERNELS = 6;
const TICKS = [0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.98, 1.02, 1.05, 1.1, 1.25, 1.5, 2, 4, 10, 100];
const COLOURS: Record<string, string> = { faster: "#007a59", slower: "#c44e00", same: INK, inconclusive: "#6e7781" };
const BAND = "#dde3ea";

interface Row {
  name: string;
  isTotal: boolean;
  change: Change | KernelChange;
}

/** Each total, with the lead's largest kernels and every table's regressions under theirs. */
function rowsOf({ shown, detailed, candidates }: ComparisonView): Row[] {
  const rows = shown.overview.rows.flatMap(({ variant, workload, total }) => {
    const view = detailed.find((other) => other.variant === variant && other.workload === workload);
    const kernels = view && view.rows.length > 1 ? view.rows : [];
    const drawn = kernels.filter(({ regression }, at) => regression || (view === detailed[0] && at < MOST_KERNELS));
    const scope = [candidates.length > 1 ? variant : "", workload].filter(Boolean).join(", ");
    return [
      { name: scope ? `${scope}: total` : "Total", isTotal: true, change: total },
      ...drawn.map((change) => ({ name: change.label, isTotal: false, change })),
    ];
  });
  const measured = rows.filter(({ change }) => change.ratio !== null && change.reason !== "not-comparable");
  const totals = measured.filter(({ isTotal }) => isTotal);
  return capped(measured, MOST_ROWS, totals).rows;
}

function keyOf(rows: Row[]): string[] {
  const used = Object.entries(COLOURS).filter(([verdict]) => rows.some(({ change }) => change.verdict === verdict));
  let x = EDGE;
  return [...used, ["margin", BAND] as const].flatMap(([name, fill]) => {
    const left = x;
    x += 24 + name.length * CHARACTER_WIDTH;
    return [element("rect", { x: left, y: 39, width: 10, height: 10, fill }), label(left + 14, 48, name)];
  });
}

function ticksOf(x: Scale): number[] {
  const [least = 1, most = 1] = x.domain();
  const ticks = [1];
  for (const tick of TICKS)
    if (tick > least && tick < most && ticks.every((other) => Math.abs(x(other) - x(tick)) > 44)) ticks.push(tick);
  return ticks;
}

/** Each ratio with its interval, against the band of the margin. One ratio needs no chart. */
export function ratioChart(comparison: ComparisonView): string | null {
  const rows = rowsOf(comparison);
  if (rows.length < 2) return null;
  const band = [1 - comparison.margin / 100, 1 + comparison.margin / 100] as const;
  const extent = [...band, ...rows.flatMap(({ change }) => change.interval ?? [change.ratio ?? 1])];
  const x = scaleLog(
    [Math.max(0.01, Math.min(...extent)) / 1.02, Math.min(100, Math.max(...extent)) * 1.02],
    [EDGE + 8, NARROW - EDGE - 8],
  ).clamp(true);
  const [ticks, bottom] = [ticksOf(x), TOP + rows.length * ROW];
  const marks = rows.flatMap(({ name, isTotal, change: { ratio, interval, verdict } }, at) => {
    const [top, fill] = [TOP + at * ROW, COLOURS[verdict] ?? MUTED];
    const y = top + 24;
    return [
      label(isTotal ? EDGE : EDGE + 10, top + 14, clip(name, 38), { "font-weight": isTotal ? "bold" : "normal" }),
      label(NARROW - EDGE, top + 14, changeText(ratio ?? 1), { "text-anchor": "end", fill }),
      line(EDGE, y, NARROW - EDGE, y),
      element("rect", { x: x(band[0]), y: y - 6, width: x(band[1]) - x(band[0]), height: 12, fill: BAND }),
      ...ticks.map((tick) => line(x(tick), y - 6, x(tick), y + 6, tick === 1 ? MUTED : undefined)),
      ...(interval ? [line(x(interval[0]), y, x(interval[1]), y, fill, { "stroke-width": 3 })] : []),
      element("circle", { cx: x(ratio ?? 1), cy: y, r: 4, fill }),
    ];
  });
  const axis = ticks.map((tick) => label(x(tick), bottom + 14, `${tick}×`, { "text-anchor": "middle", fill: MUTED }));
  const title = `Kernel time over ${clip(comparison.baseline, 24)}'s`;
  return chart(title, bottom + 26, [...keyOf(rows), ...marks, ...axis], NARROW);
}
