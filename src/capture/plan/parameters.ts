import { distinct } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import type { Placeholder } from "./order.js";

const MOST_SETTINGS = 500;
const LONGEST_LABEL = 20;

interface Axis {
  name: string;
  values: string[];
}

function readAxis(typed: string): Axis {
  const [, name, list] = /^\s*([A-Za-z_]\w*)\s*=(.*)$/s.exec(typed) ?? [];
  const values = list?.split(",").map((value) => value.trim()) ?? [];
  if (name === undefined || values.includes(""))
    throw new InputError(`--param ${typed}: give a name and its values, as in --param tile=16,32,64`);
  if (name === "variant" || name === "workload")
    throw new InputError(`--param ${name}: {${name}} belongs to --${name}. Choose another name.`);
  if (distinct(values).length < values.length) throw new InputError(`--param ${name} gives one value twice`);
  return { name, values };
}

/** `tile16` or `mode_fast`. Values that would share a file name are told apart by their place in the list. */
function labelsOf({ name, values }: Axis): string[] {
  const safe = values.map((value) => value.replace(/[^A-Za-z0-9.]+/g, "_").slice(0, LONGEST_LABEL));
  const areDistinct = distinct(safe.map((text) => text.toLowerCase())).length === safe.length;
  return safe.map((text, at) => {
    const gap = text.startsWith("_") || /\D \d/.test(`${name} ${text}`) ? "" : "_";
    return `${name}${gap}${text}${areDistinct ? "" : `_${at + 1}`}`;
  });
}

/** One variant for each combination of values. The last parameter changes fastest. */
export function readSweep(typed: string[]): Placeholder[] {
  const axes = typed.map(readAxis);
  if (distinct(axes.map(({ name }) => name.toLowerCase())).length < axes.length)
    throw new InputError("--param gives one name twice. List its values together, as in --param tile=16,32,64");
  const count = axes.reduce((product, { values }) => product * values.length, 1);
  if (count > MOST_SETTINGS)
    throw new InputError(
      `these parameters make ${count} settings, over the limit of ${MOST_SETTINGS}. Sweep fewer values first.`,
    );
  return axes.reduce<Placeholder[]>(
    (settings, axis) => {
      const labels = labelsOf(axis);
      return settings.flatMap(({ name, parameters }) =>
        axis.values.map((value, at) => ({
          name: [name, labels[at]].filter(Boolean).join("-"),
          parameters: { ...parameters, [axis.name]: value },
        })),
      );
    },
    [{ name: "" }],
  );
}
