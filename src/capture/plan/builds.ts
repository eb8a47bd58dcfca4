import { normalize } from "node:path";
import { groupBy } from "../../support/collections.js";
import type { CaptureOrder } from "./order.js";
import { filled, programAt } from "./placeholders.js";
import type { Step } from "./steps.js";

interface Build {
  commands: string[][];
  /** Variants that differ only at run time share a build. */
  key: string;
  /** What it overwrites: the program, if it names it. Otherwise it may overwrite what any other build made. */
  output: string;
}

function buildsOf({ builds, command, variants, workloads }: CaptureOrder): Map<string, Build> {
  return new Map(
    variants.map((variant) => {
      const commands = builds.map((build) => filled(build, variant));
      const argv = filled(command, variant, workloads[0]);
      const program = normalize(argv[programAt(argv)] ?? "");
      const isNamed = commands.some((build) => build.slice(1).some((word) => normalize(word) === program));
      return [variant.name, { commands, key: JSON.stringify(commands), output: isNamed ? program : "" }];
    }),
  );
}

/**
 * Puts a build before each step whose program is not the one last built. Where builds overwrite one another, each is
 * made again in every round: runs that followed one another would hide drift, and make a false winner of it.
 */
export function withBuilds(order: CaptureOrder, steps: Step[], earlier: Step[] = []): Step[] {
  if (order.builds.length === 0) return steps;
  const builds = buildsOf(order);
  const buildFor = ({ variant }: Step): Build => builds.get(variant) as Build;
  const lastBuilt = new Map(earlier.map(buildFor).map(({ output, key }) => [output, key]));
  return [...groupBy(steps, (step) => `${step.round} ${buildFor(step).key}`).values()].flatMap((turn) => {
    const { commands, key, output } = buildFor(turn[0]);
    if (lastBuilt.get(output) === key) return turn;
    lastBuilt.set(output, key);
    return [
      ...commands.map((command): Step => ({ ...turn[0], kind: "build", workload: "", command, choice: undefined })),
      ...turn,
    ];
  });
}

/** The variants that cannot run once this variant's build has failed. */
export function sharersOfBuild(order: CaptureOrder, variant: string): string[] {
  const builds = buildsOf(order);
  return [...builds].filter(([, { key }]) => key === builds.get(variant)?.key).map(([name]) => name);
}
