// Which parameters in a run's NVTX ranges tell its launches apart, and which only count them.
import { type Kernel, launchKey, meanNs } from "../model/kernel.js";
import { namesKnob, parametersKey, type Setting, settingText, valuesOf, varyingIn, without } from "../model/setting.js";
import { groupBy, present } from "../support/collections.js";

const LEAST_COUNTED = 3;
/** The passes of a loop take the same time to within this factor. */
const MOST_LOOP_SPREAD = 1.25;

type InRange = Kernel & { setting: Setting };

function countsUp(values: string[]): boolean {
  const numbers = values.map(Number).sort((a, b) => a - b);
  return numbers.length >= LEAST_COUNTED && numbers.every((number, at) => number === Math.round(numbers[0] ?? 0) + at);
}

/** It counts up by one, and every launch is the same whatever its value. */
function isLoopCounter(name: string, kernels: InRange[]): boolean {
  const valuesIn = (some: InRange[]): string[] =>
    valuesOf(
      some.map(({ setting }) => setting),
      name,
    );
  if (namesKnob(name) || !countsUp(valuesIn(kernels))) return false;
  const passes = groupBy(kernels, (kernel) => `${launchKey(kernel)}\n${settingText(without(kernel.setting, name))}`);
  const repeated = [...passes.values()].filter(({ length }) => length > 1);
  const isSteady = (same: InRange[]): boolean => {
    const times = present(same.map(meanNs));
    return Math.max(...times) <= MOST_LOOP_SPREAD * Math.min(...times);
  };
  // A first pass may set things up and a last one be cut short, so only the passes between them must be whole.
  const [all, inner] = [valuesIn(kernels), valuesIn(kernels).slice(1, -1)];
  const isWhole = (same: InRange[]): boolean => same.length >= all.length - 1;
  const odd = [...passes.values()].filter((same) => !isWhole(same)).flat();
  return repeated.length > 0 && repeated.every(isSteady) && !valuesIn(odd).some((value) => inner.includes(value));
}

/** For each set of parameters that ranges name together, by `parametersKey`, those that are swept. */
export function sweptParameters(kernels: Kernel[]): Map<string, string[]> {
  const inRanges = kernels.filter((kernel): kernel is InRange => kernel.setting !== null);
  return new Map(
    [...groupBy(inRanges, ({ setting }) => parametersKey(setting))].map(([key, same]) => [
      key,
      varyingIn(same.map(({ setting }) => setting)).filter((name) => !isLoopCounter(name, same)),
    ]),
  );
}
