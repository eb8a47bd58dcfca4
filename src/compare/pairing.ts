import { type Kernel, shapeKey } from "../profile/kernel.js";
import { withoutParameters } from "../profile/short-names.js";
import { groupBy } from "../support/collections.js";
import { InputError } from "../support/errors.js";

/** Kernels that do the same job under other names, after a rename or fusion. */
export interface ExplicitPair {
  name?: string | undefined;
  baseline: string[];
  candidate: string[];
}

/** One side is empty for a kernel that was added or removed. */
export interface Pair {
  explicit: ExplicitPair | null;
  baseline: Kernel[];
  candidate: Kernel[];
}

/** Equal shapes pair first. What is left of the name on each side changed shape, and pairs as a whole. */
function pairByShape(baseline: Kernel[], candidate: Kernel[]): Pair[] {
  const [before, after] = [groupBy(baseline, shapeKey), groupBy(candidate, shapeKey)];
  const pairs: Pair[] = [...before].flatMap(([shape, kernels]) => {
    const twins = after.get(shape);
    return twins ? [{ explicit: null, baseline: kernels, candidate: twins }] : [];
  });
  const rest = {
    explicit: null,
    baseline: baseline.filter((kernel) => !after.has(shapeKey(kernel))),
    candidate: candidate.filter((kernel) => !before.has(shapeKey(kernel))),
  };
  return rest.baseline.length + rest.candidate.length > 0 ? [...pairs, rest] : pairs;
}

export function pairKernels(
  baseline: Kernel[],
  candidate: Kernel[],
  explicit: ExplicitPair[],
  isCalled: (kernel: Kernel, text: string) => boolean,
): Pair[] {
  const taken = new Set<Kernel>();
  const pick = (kernels: Kernel[], names: string[]): Kernel[] =>
    kernels.filter((kernel) => !taken.has(kernel) && names.some((name) => isCalled(kernel, name)));
  const grouped = explicit.flatMap((pair) => {
    const found = {
      explicit: pair,
      baseline: pick(baseline, pair.baseline),
      candidate: pick(candidate, pair.candidate),
    };
    const isNamed = (kernels: Kernel[], names: string[]): boolean =>
      kernels.some((kernel) => names.some((name) => isCalled(kernel, name)));
    if (
      (found.baseline.length === 0 || found.candidate.length === 0) &&
      isNamed(baseline, pair.baseline) &&
      isNamed(candidate, pair.candidate)
    ) {
      throw new InputError(
        `pairs: ${pair.baseline.join("+")}=${pair.candidate.join("+")} names a kernel that an earlier pair has. Put them in one pair.`,
      );
    }
    // A pair meant for another candidate does not apply here.
    if (found.baseline.length === 0 || found.candidate.length === 0) return [];
    for (const kernel of [...found.baseline, ...found.candidate]) taken.add(kernel);
    return [found];
  });
  // A kernel whose parameters changed is still the same kernel.
  const byName = (kernels: Kernel[], others: Kernel[]): Map<string, Kernel[]> => {
    const exact = new Set(others.map(({ name }) => name));
    return groupBy(
      kernels.filter((kernel) => !taken.has(kernel)),
      ({ name }) => (exact.has(name) ? name : `~${withoutParameters(name)}`),
    );
  };
  const [before, after] = [byName(baseline, candidate), byName(candidate, baseline)];
  const names = new Set([...before.keys(), ...after.keys()]);
  return [...[...names].flatMap((name) => pairByShape(before.get(name) ?? [], after.get(name) ?? [])), ...grouped];
}
