import type { Results } from "../compare/results.js";
import type { SweepPlan } from "../compare/sweep/sweep.js";
import { type Setting, settingText } from "../model/setting.js";
import type { RunSpec } from "../project/run-schema.js";
import type { YamlFile } from "../project/yaml/yaml-file.js";
import { suggest } from "../support/suggest.js";
import { fold } from "../support/text.js";

/** How `capture` describes a setting that it had to give up. */
const FAILURE = /^Failed to (?:build|run)\b/i;

/** Each variant's parameters, spelled and ordered as the first one has them. */
function settingsOf(spec: YamlFile<RunSpec>): Map<string, Setting> {
  const given = Object.entries(spec.data.variants ?? {}).flatMap(([variant, { parameters = {} }]) =>
    Object.keys(parameters).length > 0 ? [{ variant, parameters }] : [],
  );
  const names = Object.keys(given[0]?.parameters ?? {});
  const owners = new Map<string, string>();
  return new Map(
    given.map(({ variant, parameters }) => {
      const at = ["variants", variant, "parameters"];
      const own = new Map(Object.entries(parameters).map(([name, value]) => [fold(name), value]));
      if (own.size !== names.length || names.some((name) => !own.has(fold(name))))
        throw spec.error(
          at,
          `every setting needs the same parameters. ${given[0]?.variant} has ${names.join(", ")}, and ${variant} has ${Object.keys(parameters).join(", ")}.`,
        );
      const setting = Object.fromEntries(names.map((name) => [name, own.get(fold(name)) ?? ""]));
      const twin = owners.get(settingText(setting));
      if (twin) throw spec.error(at, `${twin} is ${settingText(setting)} too. Add the parameter that they differ in.`);
      owners.set(settingText(setting), variant);
      return [variant, setting];
    }),
  );
}

function requireSizes(spec: YamlFile<RunSpec>, settings: Setting[]): void {
  const names = Object.keys(settings[0] ?? {});
  const unknown = spec.data.sizes?.find((size) => !names.some((name) => fold(name) === fold(size)));
  if (unknown) throw spec.error(["sizes"], `there is no parameter "${unknown}".${suggest(unknown, names)}`);
}

export function sweepPlanOf(spec: YamlFile<RunSpec>, results: Results): Omit<SweepPlan, "baseline"> {
  const { tuned = [], sizes, sameWork, variants = {} } = spec.data;
  const settings = settingsOf(spec);
  if (settings.size > 1) requireSizes(spec, [...settings.values()]);
  const failures = Object.entries(variants).flatMap(([variant, { description = "" }]): [string, string][] =>
    FAILURE.test(description) ? [[variant, description]] : [],
  );
  return { settings, failures: new Map(failures), tuned, sizes, sameWork, results };
}
