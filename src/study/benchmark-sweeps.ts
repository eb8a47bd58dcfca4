// nvbench's axes and hyperfine's parameters are a sweep.

import { judge } from "../compare/judge.js";
import { measuredFacts } from "../compare/sweep/points.js";
import { type Size, type Sized, timeAlone } from "../compare/sweep/size-evidence.js";
import { byAmountOfWork, sizesAmong } from "../compare/sweep/sizes.js";
import { standingsOf } from "../compare/sweep/standings.js";
import { criterionAmong, outcomeOf, type Sweep, UNPROFILED, variesInSize } from "../compare/sweep/sweep.js";
import { valuesOf, varyingIn } from "../model/setting.js";
import { groupBy } from "../support/collections.js";
import type { BenchmarkFacts, Speed } from "./speeds.js";

type State = Sized & { speed: Speed; benchmark: BenchmarkFacts };

/** As nvbench abbreviates them, or as C++ spells them. */
const NUMBER_TYPE =
  /^(?:B?[IUFC]\d+|Bool|(?:unsigned |std::|__nv_|__)*(?:u?int|float|bfloat|double|half|char|short|long)\w*)$/;

function stateOf(speed: Speed): State[] {
  const { benchmark, spread } = speed;
  if (!benchmark?.setting) return [];
  const ns = spread?.mean ?? 0;
  const rates = [benchmark.itemsPerSecond, benchmark.bytesPerSecond];
  return [
    {
      speed,
      benchmark,
      setting: benchmark.setting,
      workload: [speed.workload, benchmark.device].filter(Boolean).join(" "),
      efforts: timeAlone(ns),
      declaredWork: rates.some(Boolean) ? rates.map((rate) => (rate ?? Number.NaN) * ns) : undefined,
    },
  ];
}

/** A type of number is part of the problem, even where two types have one size. */
function sizesOf(states: State[], declared: string[] | undefined): Size[] {
  const [found, settings] = [sizesAmong(states, declared), states.map(({ setting }) => setting)];
  const types = (declared ? [] : varyingIn(settings)).filter(
    (name) =>
      !found.some((size) => size.name === name) && valuesOf(settings, name).every((value) => NUMBER_TYPE.test(value)),
  );
  return [...found, ...types.map((name): Size => ({ name, evidence: "type", isCertain: true }))];
}

/** A benchmark whose axes are all known to be sizes has nothing to choose between. */
export function benchmarkSweeps(speeds: Speed[], declaredSizes: string[] | undefined, margin: number): Sweep[] {
  const families = groupBy(speeds.flatMap(stateOf), ({ speed, benchmark }) => `${speed.variant}\n${benchmark.family}`);
  const contests = [...families.values()].flatMap((family) => {
    const sizes = sizesOf(family, declaredSizes);
    return byAmountOfWork(family, sizes)
      .filter(([{ setting }]) => !sizes.some(({ name, isCertain }) => isCertain && name in setting))
      .map((states) => ({ sizes, states }));
  });
  const criterion = criterionAmong(
    contests.map(({ states }) => states),
    margin,
  );
  return contests.map(({ sizes, states }) => {
    const [first] = states;
    const entrants = states.map(({ speed, setting, benchmark: { problem, bytesPerSecond } }) => ({
      speed,
      exclusion: problem?.kind ?? null,
      facts: {
        ...measuredFacts(setting, speed, speed.spread),
        failure: problem?.reason ?? null,
        rates: { bytesPerSecond },
      },
    }));
    const points = standingsOf(
      entrants,
      // A command that is too short to time may well be the fastest.
      variesInSize(first.setting, sizes) || entrants.some(({ exclusion }) => exclusion === "untimed")
        ? null
        : (from, to) => ({ ...judge(from.speed, to.speed, criterion), blockers: [] }),
    );
    return {
      ...UNPROFILED,
      ...outcomeOf(points),
      kernel: first.benchmark.family,
      source: "benchmark",
      per: first.benchmark.tool === "hyperfine" ? "run" : "launch",
      variant: first.speed.variant || null,
      workload: first.workload || null,
      baseline: null,
      sizes,
      vote: null,
    };
  });
}
