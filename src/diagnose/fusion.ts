import { type PassFamily, passFamily } from "../identity/library-name.js";
import { type KernelId, meanNs, product, shapeKey } from "../model/kernel.js";
import { sum } from "../support/collections.js";
import type { DiagnosedKernel as Kernel } from "./diagnosed-kernel.js";
import type { Thresholds } from "./thresholds.js";

/** `chain`: the program's own kernels. `pointwise` and `foreach`: PyTorch's, which a compiler or an option fuses. */
export const FUSIONS = ["chain", "pointwise", "foreach"] as const;

export const isFusion = (id: string): boolean => FUSIONS.some((kind) => kind === id);

/** Launches that could become fewer. */
export interface Fusion {
  kind: (typeof FUSIONS)[number];
  kernels: Kernel[];
  /** Launches that straight follow another of the group, and their time if it is known that they compute little. */
  savedLaunches: number;
  savedNs: number | null;
}

// Longer kernels gain from fusion only through their data flow, which a capture does not show.
const SHORT_NS = 50_000;

/** One pass over the data each: short, one thread an element, and little arithmetic. */
function isLightPass(kernel: Kernel, { low }: Thresholds): boolean {
  const { compute, staticShared, dynamicShared } = kernel.metrics;
  const isShort = (meanNs(kernel) ?? Number.POSITIVE_INFINITY) < SHORT_NS;
  return (
    isShort &&
    kernel.origin === "own" &&
    product(kernel.grid) !== undefined &&
    !staticShared &&
    !dynamicShared &&
    (compute ?? 0) < low
  );
}

function chains(kernels: Kernel[], byKey: Map<KernelId, Kernel>, thresholds: Thresholds): Fusion[] {
  const next = new Map<Kernel, Kernel>();
  for (const kernel of kernels.filter((one) => isLightPass(one, thresholds))) {
    const follower = byKey.get([...kernel.followers].find(([, count]) => count === kernel.launches)?.[0] ?? "");
    const sameShape = follower && shapeKey(follower) === shapeKey(kernel);
    if (sameShape && follower.launches === kernel.launches && isLightPass(follower, thresholds))
      next.set(kernel, follower);
  }
  const followers = new Set(next.values());
  return [...next.keys()]
    .filter((kernel) => !followers.has(kernel))
    .map((first) => {
      const chain = [first];
      for (let kernel = next.get(first); kernel; kernel = next.get(kernel)) chain.push(kernel);
      const times = chain.map(({ totalNs }) => totalNs ?? 0);
      // The fused kernel takes at least as long as the slowest of them.
      return {
        kind: "chain",
        kernels: chain,
        savedLaunches: first.launches * (chain.length - 1),
        savedNs: chain.every(({ metrics }) => metrics.compute !== undefined) ? sum(times) - Math.max(...times) : null,
      };
    });
}

function family(kind: PassFamily, kernels: Kernel[]): Fusion {
  const members = new Map(
    kernels
      .filter(({ name, origin }) => origin === "framework" && passFamily(name) === kind)
      .map((kernel) => [kernel.key, kernel]),
  );
  const links = [...members.values()].flatMap((kernel) =>
    [...kernel.followers].flatMap(([key, count]) => {
      const follower = members.get(key);
      // A foreach kernel repeats itself for more tensors, which fusion does not save.
      if (!follower || (kind === "foreach" && follower.name === kernel.name)) return [];
      return [{ count, ns: count * Math.min(meanNs(kernel) ?? 0, meanNs(follower) ?? 0) }];
    }),
  );
  return {
    kind,
    kernels: [...members.values()],
    savedLaunches: sum(links.map(({ count }) => count)),
    savedNs: sum(links.map(({ ns }) => ns)),
  };
}

export function findFusions(kernels: Kernel[], thresholds: Thresholds): Fusion[] {
  const byKey = new Map(kernels.map((kernel) => [kernel.key, kernel]));
  return [...chains(kernels, byKey, thresholds), family("pointwise", kernels), family("foreach", kernels)].filter(
    ({ savedNs }) => savedNs !== 0,
  );
}
