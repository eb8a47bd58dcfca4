import type { Series } from "../model/series.js";
import { conditionsOfAll } from "../profile/conditions.js";
import type { RunSpec, VariantSpec } from "../project/run-schema.js";
import { distinct } from "../support/collections.js";

export type DeclaredHardware = NonNullable<VariantSpec["hardware"]>;

/** What one variant ran on. Null is unknown. */
export interface VariantHardware extends Record<"gpu" | "cc" | "sms" | "cpu" | "driver" | "cuda", string | null> {
  variant: string;
}

/** A variant on another GPU does not take the digest's facts about its own. */
export function declaredHardware({ hardware = {}, variants }: RunSpec, variant: string): DeclaredHardware {
  const own = variants?.[variant]?.hardware;
  const { cc: _cc, sms: _sms, ...machine } = hardware;
  return { ...(own?.gpu && hardware.gpu && own.gpu !== hardware.gpu ? machine : hardware), ...own };
}

/** What the captures and benchmark files say, else what run.yaml does. */
export function hardwareOf(all: Series[], declaredFor: (variant: string) => DeclaredHardware): VariantHardware[] {
  return distinct(all.length > 0 ? all.map(({ variant }) => variant) : [""]).map((variant) => {
    const [own, declared] = [all.filter((series) => series.variant === variant), declaredFor(variant)];
    const files = own.flatMap(({ benchmarks = [] }) => benchmarks);
    const named = (isGpu: boolean): string =>
      distinct(files.filter(({ form }) => (form === "nvbench") === isGpu).flatMap(({ hardware }) => hardware)).join(
        " and ",
      );
    const { gpu, cc, sms } = conditionsOfAll(own);
    const isCaptured = own.some(({ runs }) => runs.length > 0);
    return {
      variant,
      gpu: (isCaptured && gpu) || named(true) || declared.gpu || null,
      cc: cc ?? declared.cc ?? null,
      sms: sms ?? declared.sms?.toString() ?? null,
      // Google Benchmark only counts the CPUs.
      cpu: declared.cpu || named(false) || null,
      driver: declared.driver ?? null,
      cuda: declared.cuda ?? null,
    };
  });
}
