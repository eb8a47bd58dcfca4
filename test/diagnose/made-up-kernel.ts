import { METRICS } from "../../src/gpu/metrics.js";
import { folder, quoted } from "../helpers.js";

const UNITS = { time: "ns", percent: "%", bytes: "byte", byteRate: "byte/s", frequency: "hz" };
/** 10,000 blocks of 8 warps. */
export const WARPS = 80_000;
/** A GPU that is full, and nowhere near a roof. */
const CALM = { duration: 1e6, cycles: 1e6, sms: 100, waves: 12.5, compute: 30, memory: 30, dram: 30 };

function rawPage({ name, block = 256, cc = "9.0", ...figures }) {
  const metrics = Object.entries({ ...CALM, ...figures }).filter(([, value]) => value !== undefined);
  return [
    ["ID", "Kernel Name", "Block Size", "Grid Size", "CC", ...metrics.map(([id]) => METRICS[id].names[0])],
    ["", "", "", "", "", ...metrics.map(([id]) => UNITS[METRICS[id].kind] ?? "")],
    [0, name, `(${block}, 1, 1)`, "(10000, 1, 1)", cc, ...metrics.map(([, value]) => value)],
  ];
}

/** Each line is its text and its instructions, which every warp runs once. */
function sourcePage(name, lines) {
  let address = 0;
  const next = () => `0x${(16 * address++).toString(16)}`;
  return [
    ["File Path", "/src/k.cu"],
    ["Function Name", name],
    ["Line No", "Source", "Address", "Source", "Instructions Executed", "Thread Instructions Executed", "# Samples"],
    ...lines.flatMap(([text, ...code], at) => [
      [at + 1, text, "-", "-", 0, 0, 0],
      ...code.map((sass) => ["", "", next(), sass, WARPS, 32 * WARPS, 10]),
    ]),
  ];
}

/** Reports one launch, whose figures go by the names in `METRICS`, through the command line. */
export async function reported({ name = "k(S *)", lines = undefined, ...figures }) {
  const text = (rows) => `${rows.map(quoted).join("\n")}\n`;
  const files = {
    "a.csv": text(rawPage({ name, ...figures })),
    ...(lines && { "a.source.csv": text(sourcePage(name, lines)) }),
  };
  const [place, names] = [folder(files), Object.keys(files)];
  const { causes } = (await place.json("report", ...names)).kernels[0];
  return { causes, ids: causes.map(({ id }) => id), page: async () => (await place.run("report", ...names)).out };
}

/** Warps spend this percent of their time in one stall. */
export const stalled = (reason, percent) => ({ cyclesPerIssue: 100, [`${reason}Stall`]: percent });
/** Each warp loads this many times, and each of its threads that many bytes. */
export const loading = (times, bytes) => ({
  loadRequests: times * WARPS,
  globalLoads: times * WARPS * bytes,
  loadedPerSector: 32,
});
/** The schedulers are the limit, and no lane or sector is wasted. */
export const BUSY = { compute: 85, issue: 85, activeThreads: 32, globalSectors: 1e6, idealGlobalSectors: 1e6 };
/** Of 1e8 instructions, this share are FMAs. */
export const fused = (precision, share) => ({
  instructions: 1e8,
  [`${precision}addRate`]: 0,
  [`${precision}mulRate`]: 0,
  [`${precision}fmaRate`]: 3200 * share,
});
