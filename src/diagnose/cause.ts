import type { Subject } from "./subject.js";

export type CauseId =
  | "small-grid"
  | "tail-wave"
  | "registers"
  | "shared-memory"
  | "block-size"
  | "uncoalesced"
  | "bank-conflicts"
  | "divergence"
  | "unfused-fp32"
  | "local-memory"
  | "atomics"
  | "barrier"
  | "memory-latency"
  | "library-call";

export interface Finding {
  /** The estimated share of the kernel's time that removing the cause saves; null when it cannot be estimated. */
  gain: number | null;
  /** The figures that show it, worded by `templates/evidence.hbs`. */
  evidence: Record<string, number | boolean | null | undefined>;
  /** Listed whatever its gain. */
  always?: boolean;
}

export interface Cause extends Omit<Finding, "always"> {
  id: CauseId;
}

export interface Rule {
  id: CauseId;
  /** Whether the capture holds enough to rule the cause out. */
  canCheck(subject: Subject): boolean;
  find(subject: Subject): Finding | null;
}
