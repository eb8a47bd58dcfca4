import { kernelLabels } from "../identity/kernel-labels.js";
import { functionName, isBare, parseName } from "../identity/parse-name.js";
import { codeKey, type Kernel, shapeKey } from "../model/kernel.js";
import { isTrace, type Run } from "../model/run.js";
import { distinctBy, groupBy } from "../support/collections.js";
import { InputError } from "../support/errors.js";
import { agree, reportedBy } from "./conditions.js";
import { lendsCounters } from "./join-passes.js";

const RESOURCES = { registers: "registers a thread", staticShared: "bytes of static shared memory" } as const;

function otherConditions(first: Run, second: Run): string | undefined {
  // Counters come from another tool than the trace or the table of times that they belong to.
  const arePasses = isTrace(first) !== isTrace(second) || lendsCounters(first, second) || lendsCounters(second, first);
  const facts = (["tool", "gpu", "cc", "sms"] as const).slice(arePasses ? 1 : 0);
  const fact = facts.find((name) => !agree(name, reportedBy([first, second], name)));
  if (fact === "tool" && [first, second].some(({ kernels }) => !kernels[0]?.grid))
    return `its tool is ${second.conditions.tool}, not ${first.conditions.tool}, and their kernels do not match by name and time alone (nsys adds launch shapes with --report cuda_gpu_kern_gb_sum)`;
  return fact && `its ${fact} is ${second.conditions[fact]}, not ${first.conditions[fact]}`;
}

function otherProgram({ programs: before }: Run, { programs: after }: Run): string | undefined {
  const isOther = before.length > 0 && after.length > 0 && !after.some((program) => before.includes(program));
  return isOther ? `it profiles ${after[0]}, not ${before[0]}` : undefined;
}

/** One build compiles a kernel one way, but Triton compiles a bare name anew for each shape. Some forms round sizes. */
function otherCode(first: Run, second: Run): string | undefined {
  const compiledAs = (kernel: Kernel): string => (isBare(parseName(kernel.name)) ? kernel.key : codeKey(kernel));
  const before = groupBy(first.kernels, compiledAs);
  for (const kernel of second.kernels) {
    const [earlier] = before.get(compiledAs(kernel)) ?? [];
    if (!earlier || (earlier.launches !== kernel.launches && !(earlier.steadyResources && kernel.steadyResources)))
      continue;
    for (const id of ["registers", "staticShared"] as const) {
      const [was, is] = [earlier.metrics[id], kernel.metrics[id]];
      if (was !== undefined && is !== undefined && Math.abs(is - was) > (id === "registers" ? 0.5 : 10))
        return `${functionName(kernel.name)} has ${is} ${RESOURCES[id]}, not ${was}`;
    }
  }
  return undefined;
}

/** Each has a kernel that the other lacks, in the same place: under one name, or after the same launch. */
function otherKernels(first: Run, second: Run): string | undefined {
  const ownTo = (run: Run, other: Run): Map<string, Kernel> => {
    const shared = new Set(other.kernels.map(({ key }) => key));
    const places = new Map<string, Kernel>();
    run.kernels.forEach((kernel, at) => {
      if (shared.has(kernel.key)) return;
      const [previous, next] = [run.kernels[at - 1]?.key ?? "", run.kernels[at + 1]?.key ?? ""];
      if (kernel.grid) places.set(kernel.name, kernel);
      if (shared.has(previous)) places.set(`after ${previous}`, kernel);
      if (shared.has(next)) places.set(`before ${next}`, kernel);
    });
    return places;
  };
  const before = ownTo(first, second);
  for (const [place, kernel] of ownTo(second, first)) {
    const rival = before.get(place);
    if (rival?.name === kernel.name && shapeKey(rival) !== shapeKey(kernel))
      return `${functionName(kernel.name)} has another launch shape`;
    if (!rival) continue;
    const [was, is] = kernelLabels([rival.name, kernel.name]).values();
    return `it launches ${(is ?? was)?.label} in place of ${was?.label}`;
  }
  return undefined;
}

function notARepeat(first: string, reason: string, second: string): InputError {
  return new InputError(
    `this is not a repeat of ${first}: ${reason}. Report on each by itself, or compare them: ` +
      `ncu-digest compare --baseline ${first} --candidate ${second}. In a data folder, name them under variants: or workloads:.`,
    second,
  );
}

/** Passes over one program merge, whatever metrics or kernels each covers. Two programs would add up to neither. */
export function requireRepeats(runs: Run[], refusal = notARepeat): void {
  const unlike = distinctBy(runs, ({ kernels, programs, conditions }) =>
    JSON.stringify([
      conditions,
      programs,
      kernels.map(({ key, metrics }) => [key, metrics.registers, metrics.staticShared]),
    ]),
  );
  // A capture that holds the kernels of both shows that they belong to one program.
  const isCovered = (...parts: Run[]): boolean =>
    unlike.some(({ kernels }) => {
      const keys = new Set(kernels.map(({ key }) => key));
      return parts.every((part) => part.kernels.every(({ key }) => keys.has(key)));
    });
  for (const [at, second] of unlike.entries()) {
    for (const first of unlike.slice(0, at)) {
      const reason =
        otherConditions(first, second) ??
        otherProgram(first, second) ??
        otherCode(first, second) ??
        (isCovered(first, second) ? undefined : otherKernels(first, second));
      if (reason === undefined) continue;
      throw refusal(first.file, reason, second.file);
    }
  }
}
