// Which parameters change the amount of work. Ranked as settings, the smallest problem would always win.
import { namesKnob, restricted, settingText, valuesOf, varyingIn } from "../../model/setting.js";
import { groupBy, type NonEmpty, rankBy } from "../../support/collections.js";
import { fold } from "../../support/text.js";
import { type Evidence, evidenceIn, type Size, type Sized, timeOf } from "./size-evidence.js";
import { namesSize } from "./size-names.js";

/** `together` are parameters that change in step, as M, N and K do for square matrices. */
function evidenceFor(together: NonEmpty<string>, all: Sized[], varying: string[]): Evidence | null {
  const others = varying.filter((name) => !together.includes(name));
  const settings = all.map(({ setting }) => setting);
  const alike = groupBy(all, ({ workload, setting }) => `${workload}\n${settingText(restricted(setting, others))}`);
  const lines = [...alike.values()].filter(({ length }) => length > 1);
  // Where no two settings differ in it alone, the fastest of each value stands for that value.
  const fastest = groupBy(
    rankBy(all, (one) => -timeOf(one)),
    ({ setting }) => setting[together[0]],
  );
  const compared = lines.length > 0 ? lines : [[...fastest.values()].map(([first]) => first)];
  const found = together.flatMap((name) => {
    const votes = compared.map((line) => (line.length > 1 ? evidenceIn(line, name, namesSize(name, settings)) : null));
    const ranked = rankBy(votes, (vote) => (vote ? 1 + Number(vote.isCertain) : 0));
    const majority = ranked[Math.floor(ranked.length / 2)];
    // Data that cannot tell leaves a parameter to its name, if that is one of a tuning knob.
    return majority && (majority.isCertain || majority.isExact || !namesKnob(name)) ? [majority] : [];
  });
  return rankBy(found, ({ isCertain }) => Number(isCertain))[0] ?? null;
}

/** `declared` is what run.yaml says, which settles it. Only settings with a time give evidence. */
export function sizesAmong(all: Sized[], declared: string[] | undefined): Size[] {
  const settings = all.map(({ setting }) => setting);
  if (declared)
    return varyingIn(settings)
      .filter((name) => declared.some((size) => fold(size) === fold(name)))
      .map((name) => ({ name, evidence: "declared", isCertain: true }));
  const timed = all.filter((one) => timeOf(one) > 0);
  const varying = varyingIn(timed.map(({ setting }) => setting));
  const pattern = (name: string): string => {
    const values = valuesOf(settings, name);
    return settings.map((setting) => values.indexOf(setting[name] ?? "")).join();
  };
  return [...groupBy(varying, pattern).values()].flatMap((together) => {
    const found = evidenceFor(together, timed, varying);
    return found ? together.map((name) => ({ name, evidence: found.evidence, isCertain: found.isCertain })) : [];
  });
}

/** The settings that did the same work. Where nothing else varies, they stay together and none can be the best. */
export function byAmountOfWork<T extends Pick<Sized, "setting" | "workload">>(all: T[], sizes: Size[]): NonEmpty<T>[] {
  const varying = varyingIn(all.map(({ setting }) => setting));
  const knobs = varying.filter((name) => !sizes.some((size) => size.name === name));
  const groupsOf = (axes: string[]): NonEmpty<T>[] => {
    const sizing = varying.filter((name) => !axes.includes(name));
    const placed = all.map((one) => ({
      ...one,
      workload: `${one.workload} ${settingText(restricted(one.setting, sizing))}`.trim(),
      setting: restricted(one.setting, axes),
    }));
    return [...groupBy(placed, ({ workload }) => workload).values()].filter(({ length }) => length > 1);
  };
  const groups = groupsOf(knobs);
  return groups.length > 0 ? groups : groupsOf(varying);
}
