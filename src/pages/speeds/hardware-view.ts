import type { Analysis } from "../../study/analysis.js";
import type { VariantHardware } from "../../study/speeds-hardware.js";
import { groupBy } from "../../support/collections.js";
import { type Capped, capped } from "../capped.js";

/** One machine. `variants` is empty where they all ran on it. */
export interface MachineView extends Omit<VariantHardware, "variant"> {
  variants: Capped<string>;
}

const MOST_VARIANTS = 3;

/** Empty where nothing is known, or where the captures' own line says it all. */
export function machineViews({ hardware, series }: Analysis): MachineView[] {
  const machines = [...groupBy(hardware, ({ variant: _, ...machine }) => Object.values(machine).join("\n")).values()];
  const [only] = machines.length === 1 ? hardware : [];
  const isCaptured = series.some(({ runs }) => runs.length > 0);
  if (only && (isCaptured ? !only.cpu : !Object.values({ ...only, variant: null }).some(Boolean))) return [];
  return machines.map((same) => ({
    ...same[0],
    variants: capped(only ? [] : same.map(({ variant }) => variant), MOST_VARIANTS),
  }));
}
