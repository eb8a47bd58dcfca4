import { type Instruction, type KernelCode, lineKey, type SourceLine } from "../../model/code.js";
import { groupBy, rankBy, sum } from "../../support/collections.js";
import { accessBytes, callTarget, OPCODES, opcodeOf, registersOf } from "./sass.js";

/** An instruction with what it costs, on the line that the user would edit for it. */
export interface Site extends Instruction {
  opcode: string;
  /** Its own samples, and those of the instructions that waited for it. */
  cost: number;
}

/** A kernel's code, ready for the rules. */
export interface Listing {
  sites: Site[];
  /** The sites of each line. Without a line table, those of each stretch that runs equally often. */
  groups: Site[][];
  executed: number;
  hasLines: boolean;
}

/** Assumed: how far back a waiting instruction's producer is looked for. It bounds the time for long kernels. */
const REACH = 200;
const REGISTER_BYTES = 4;
const NO_STATEMENT = /^[\s{}();]*(?:\/\/.*)?$/;

/** The compiler charges a subroutine of its own, such as 64-bit division, to one line at the function's end. */
function subroutineCallers(instructions: Instruction[]): Map<Instruction, Instruction> {
  const callers = new Map<Instruction, Instruction>();
  const calls = instructions.filter(({ sass }) => callTarget(sass) !== undefined);
  for (const [target, same] of groupBy(calls, ({ sass }) => callTarget(sass))) {
    const start = instructions.findIndex(({ address }) => address === target);
    const end = instructions.findIndex(({ sass }, at) => at >= start && opcodeOf(sass).startsWith("RET"));
    const body = start < 0 ? [] : instructions.slice(start, end + 1);
    const [caller = same[0]] = rankBy(same, ({ executed }) => executed);
    if (new Set(body.flatMap(({ lines }) => lines.map(lineKey))).size <= 1)
      for (const instruction of body) callers.set(instruction, caller);
  }
  return callers;
}

/** The nearest line that calls an atomic function, since the compiler often charges the atomic to the header alone. */
function atomicCaller(instructions: Instruction[], at: number): SourceLine[] | undefined {
  const calls = ({ lines }: Instruction): boolean => lines.some(({ text }) => /atomic/i.test(text ?? ""));
  return (instructions.slice(Math.max(0, at - REACH), at).findLast(calls) ?? instructions.find(calls))?.lines;
}

/** Any other instruction that only a header or a brace has belongs to the statement before it. */
function ownLines(instructions: Instruction[]): SourceLine[][] {
  const callers = subroutineCallers(instructions);
  let before: SourceLine[] = [];
  return instructions.map((instruction, at) => {
    const { lines } = callers.get(instruction) ?? instruction;
    const statements = lines.filter(({ text }) => text === null || !NO_STATEMENT.test(text));
    if (statements.length > 0) before = statements;
    else if (OPCODES.atomic.test(opcodeOf(instruction.sass))) return atomicCaller(instructions, at) ?? before;
    return before;
  });
}

/** Samples land on the instruction that waits. This finds the one before it whose result it needs. */
function producerOf(sites: Site[], at: number, kind: RegExp): Site | undefined {
  const needed = registersOf(sites[at]?.sass ?? "");
  const earlier = sites
    .slice(Math.max(0, at - REACH), at)
    .filter(({ opcode, executed }) => executed > 0 && kind.test(opcode));
  const feeds = ({ sass, opcode }: Site): boolean => {
    const [result = Number.NaN] = registersOf(sass);
    return needed.some((register) => register >= result && (register - result) * REGISTER_BYTES < accessBytes(opcode));
  };
  return earlier.findLast(feeds) ?? earlier.at(-1);
}

function chargeWaits(sites: Site[]): void {
  const waits = [
    ["longWait", OPCODES.slowResult],
    ["shortWait", OPCODES.quickResult],
    ["barrierWait", OPCODES.barrier],
  ] as const;
  sites.forEach((site, at) => {
    for (const [wait, kind] of waits) {
      const producer =
        site[wait] > 0 && !(wait === "barrierWait" && kind.test(site.opcode)) ? producerOf(sites, at, kind) : undefined;
      if (!producer) continue;
      producer.cost += site[wait];
      site.cost -= site[wait];
    }
  });
}

export function listingOf({ instructions, executed }: KernelCode): Listing {
  const lines = ownLines(instructions);
  const sites = instructions.map((instruction, at) =>
    Object.assign({ opcode: opcodeOf(instruction.sass), cost: instruction.samples }, instruction, {
      lines: lines[at] ?? [],
    }),
  );
  chargeWaits(sites);
  const hasLines = lines.some(({ length }) => length > 0);
  const groups = groupBy(sites, ({ lines: [line], executed: count }) => (line ? lineKey(line) : count));
  return { sites, groups: [...groups.values()], executed, hasLines };
}

/** A weight for each instruction: how much of a cause's evidence is there. */
export type Weight = (site: Site) => number;

type Kind = keyof typeof OPCODES;

export function executedIf(...kinds: Kind[]): Weight {
  return ({ opcode, executed }) => (kinds.some((kind) => OPCODES[kind].test(opcode)) ? executed : 0);
}

/** How often instructions of these kinds ran. */
export const executions = (sites: Site[], ...kinds: Kind[]): number => total(sites, executedIf(...kinds));

/** Executions break a tie where a short kernel has no samples. */
export const costOf: Weight = ({ cost, executed }) => cost + executed * 1e-9;

export function costIf(kind: Kind): Weight {
  return (site) => (OPCODES[kind].test(site.opcode) ? costOf(site) : 0);
}

export function total(sites: Site[], weight: Weight): number {
  return sum(sites.map(weight));
}
