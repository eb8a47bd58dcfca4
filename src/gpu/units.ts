import type { Kind } from "./metrics.js";

export interface Unit {
  kind: Kind;
  /** Multiplies a printed value into ns, percent, Hz, bytes, bytes per second or a plain number. */
  scale: number;
}

const NANOSECONDS = new Map(Object.entries({ n: 1, u: 1e3, µ: 1e3, μ: 1e3, m: 1e6, "": 1e9 }));
const PREFIXES = new Map(Object.entries({ "": 1, k: 1e3, m: 1e6, g: 1e9, t: 1e12, p: 1e15, ki: 1024, mi: 1024 ** 2 }));
const TIME = /^([nuµμm]?)s(?:ec(?:ond)?s?)?$/;
const QUANTITY =
  /^(ki|mi|[kmgtp]?)(b|byte|hz|cycle|inst|sector|request|warp|thread|block|register|branch|branche|wavefront|cluster|pass|passe|sm|)s?$/;

function nanoseconds(text: string): number | undefined {
  return NANOSECONDS.get(TIME.exec(text)?.[1] ?? "?");
}

/** Understands every spelling ncu has used, such as `usecond`, `Kbyte/block` and `cycle/nsecond`. */
export function parseUnit(text: string): Unit | undefined {
  const [top = "", per, ...more] = text.trim().toLowerCase().replace(/^-$/, "").split("/");
  // `Gb/s` is bits.
  if (more.length > 0 || /^[KMGT]b\//.test(text)) return undefined;
  if (per === undefined) {
    if (top === "%") return { kind: "percent", scale: 1 };
    if (top === "fraction") return { kind: "percent", scale: 100 };
    const time = nanoseconds(top);
    if (time !== undefined) return { kind: "time", scale: time };
  }
  const [, prefix = "?", noun] = QUANTITY.exec(top) ?? [];
  const scale = PREFIXES.get(prefix);
  if (scale === undefined) return undefined;
  const isBytes = noun === "b" || noun === "byte";
  const period = per === undefined ? undefined : nanoseconds(per);
  if (period !== undefined) {
    if (!isBytes && noun !== "cycle") return undefined;
    return { kind: isBytes ? "byteRate" : "frequency", scale: scale * (1e9 / period) };
  }
  if (per !== undefined && per !== "block" && per !== "thread") {
    return QUANTITY.test(per) ? { kind: "ratio", scale } : undefined;
  }
  return { kind: noun === "hz" ? "frequency" : isBytes ? "bytes" : "count", scale };
}

/** Whether a metric of this kind can be printed in this unit. */
export function suits(kind: Kind, unit: Unit): boolean {
  if (kind === "count" || kind === "ratio") return ["count", "ratio", "bytes"].includes(unit.kind);
  return kind === unit.kind;
}
