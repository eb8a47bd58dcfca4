import { METRICS } from "../../src/gpu/metrics.js";
import { folder, quoted } from "../helpers.js";

const UNITS = { time: "ns", percent: "%", frequency: "hz", bytes: "byte", byteRate: "byte/s" };

/** A raw page of one launch. Figures go by their id in the metric table, or by ncu's own name. */
export function rawPage({
  name = "product(half *)",
  cc = "9.0",
  gpu,
  program = "app",
  grid = 1056,
  block = 256,
  ...figures
}) {
  const columns = Object.entries(figures)
    .filter(([, value]) => value !== undefined)
    .map(([id, value]) => [
      METRICS[id]?.names[0] ?? id,
      UNITS[METRICS[id]?.kind] ?? (/pct/.test(id) ? "%" : ""),
      value,
    ]);
  const all = [
    ["ID", "", 0],
    ["Process Name", "", program],
    ["Kernel Name", "", name],
    ["Block Size", "", `(${block}, 1, 1)`],
    ["Grid Size", "", `(${grid}, 1, 1)`],
    ["CC", "", cc],
    ...(gpu ? [["device__attribute_display_name", "", gpu]] : []),
    ...columns,
  ];
  return `${[0, 1, 2].map((row) => quoted(all.map((column) => column[row]))).join("\n")}\n`;
}

export async function reported(launch) {
  const place = folder({ "a.csv": rawPage(launch) });
  const [kernel] = (await place.json("report", "a.csv")).kernels;
  return { kernel, ids: kernel.causes.map(({ id }) => id), page: (await place.run("report", "a.csv")).out };
}

/** A millisecond at 1 GHz on 132 SMs, in which no unit is busy. */
export const IDLE = {
  duration: 1e6,
  cycles: 1e6,
  activeCycles: 0.97e6,
  clock: 1e9,
  sms: 132,
  compute: 30,
  memory: 30,
  dram: 10,
  l2: 30,
  l1: 30,
  issue: 15,
  cyclesPerIssue: 100,
  memoryStall: 10,
  barrierStall: 10,
};

/** A product with `wgmma` and `cp.async` at 30% of the peak, with 128 by 128 tiles and nothing wrong that shows. */
export const PRODUCT = {
  ...IDLE,
  registers: 200,
  dynamicShared: 65_536,
  tensor: 30,
  asyncMma: 2,
  instructions: 5e7,
  loadInstructions: 0,
  asyncCopies: 5e6,
  loadRequests: 5e6,
  globalLoads: 8e7,
  bytesFromL2: 2.56e9,
  dramRead: 2e8,
  dramWritten: 3e7,
};

export const TRITON = { name: "product", program: "python" };
