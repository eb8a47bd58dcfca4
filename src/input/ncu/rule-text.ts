import type { MetricId } from "../../gpu/metrics.js";
import type { Collector, Draft } from "../collector.js";
import { plainNumber, readNumber } from "../text/numbers.js";

type Figures = Partial<Record<MetricId, number>>;
type Extractor = (text: string) => Figures;

const PIPES = new Map<string, MetricId>(
  Object.entries({
    ALU: "alu",
    FMA: "fp32",
    FP32: "fp32",
    FP16: "fp16",
    FP64: "fp64",
    XU: "sfu",
    Tensor: "tensor",
    TC: "tensor",
    LSU: "lsu",
  } as const),
);

function matching(pattern: RegExp, figures: (first: number, second: number) => Figures): Extractor {
  return (text) => {
    const match = pattern.exec(text);
    const [first = 0, second = 0] = match?.slice(1).map((digits) => Number(digits.replaceAll(",", ""))) ?? [];
    return match && Number.isFinite(first + second) ? figures(first, second) : {};
  };
}

/** How the rule words each stall that it reports. */
const STALLS: [words: string, id: MetricId][] = [
  ["scoreboard dependency on a L1TEX", "memoryStall"],
  ["scoreboard dependency on a MIO", "shortStall"],
  ["sibling warps", "barrierStall"],
  ["queue for local and global", "queueStall"],
  ["queue for texture", "textureStall"],
  ["MIO (memory input/output) instruction queue", "mioStall"],
  ["execution pipe", "mathStall"],
  ["fixed latency", "latencyStall"],
  ["after EXIT", "drainStall"],
  ["fetch an instruction", "fetchStall"],
  ["memory barrier", "fenceStall"],
  ["immediate constant cache", "constantStall"],
  ["branch target", "branchStall"],
  ["micro scheduler", "turnStall"],
];

const stall: Extractor = (text) => {
  const [, cycles = "", words = ""] = /spends ([\d.,]+) cycles being stalled (.{1,120})/.exec(text) ?? [];
  const id = STALLS.find(([known]) => words.includes(known))?.[1];
  return id ? { [id]: Number(cycles.replaceAll(",", "")) } : {};
};

const busiestPipe: Extractor = (text) => {
  const [, name = "", percent] =
    /^(\w+)(?: \(.{1,20}?\))? is the highest-utilized pipeline \((\d+(?:\.\d+)?)%/.exec(text) ?? [];
  // The "Shared" pipe serves FP64, FP16 and the tensor cores, and the rule says which keeps it busy.
  const id =
    PIPES.get(name) ??
    (name === "Shared" ? PIPES.get(/dominated by its (\w+)/.exec(text)?.[1] ?? "Tensor") : undefined);
  return id ? { [id]: Number(percent) } : {};
};

/** The details page leaves out counters that its rules' sentences still quote. */
const EXTRACTORS = new Map<string, Extractor[]>(
  Object.entries({
    HighPipeUtilization: [busiestPipe],
    FPInstructions: [
      matching(/executes ([\d,]+) fused and ([\d,]+) non-fused FP32/, (fusedFp32, unfusedFp32) => ({
        fusedFp32,
        unfusedFp32,
      })),
    ],
    UncoalescedGlobalAccess: [
      matching(/total of ([\d,]+) excessive sectors \(\d+% of the total ([\d,]+)/, (excess, all) => ({
        globalSectors: all,
        idealGlobalSectors: all - excess,
      })),
    ],
    UncoalescedSharedAccess: [
      matching(/total of ([\d,]+) excessive wavefronts \(\d+% of the total ([\d,]+)/, (excess, all) => ({
        sharedWavefronts: all,
        idealSharedWavefronts: all - excess,
      })),
    ],
    CPIStall: [stall],
    LaunchConfiguration: [matching(/less than the GPU's ([\d,]+) multiprocessors/, (sms) => ({ sms }))],
    SOLFPRoofline: [
      matching(
        /achieved\s+(?:close to )?(\d+)% of this device's fp32 peak performance and\s+(?:close to )?(\d+)%/i,
        (fp32Reached, fp64Reached) => ({ fp32Reached, fp64Reached }),
      ),
    ],
  }),
);

const ALL_EXTRACTORS = [...EXTRACTORS.values()].flat();

/** A rule's estimated speed-up is a percentage, so it has no thousands. */
export function readEstimate(text: string): number | undefined {
  const plain = plainNumber(text.replace(",", "."), true);
  return plain < 0 ? readNumber(text).point : plain;
}

export interface RuleResult {
  /** The text page prints no rule names. */
  name: string | null;
  section: string;
  text: string;
  /** ncu's estimate for the whole kernel, in percent. */
  speedup: number | undefined;
}

export function addRule(collector: Collector, draft: Draft, { name, section, text, speedup }: RuleResult): void {
  draft.hasRules = true;
  for (const extract of name === null ? ALL_EXTRACTORS : (EXTRACTORS.get(name) ?? [])) {
    for (const [id, value] of Object.entries(extract(text))) collector.addValue(draft, id as MetricId, value);
  }
  // ncu offers L2 compression for any data, compressible or not.
  if (speedup !== undefined && speedup > (draft.advice?.speedup ?? 0) && !text.includes("L2 Compression")) {
    draft.advice = { rule: name ?? section, speedup };
  }
}
