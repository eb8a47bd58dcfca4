import { type Cap, canCheck, cappedBy } from "../signs/occupancy-cap.js";
import type { Rule } from "./rule.js";

export interface Evidence extends Cap {
  sharedBytes: number | null;
}

export const sharedMemory: Rule<"shared-memory", Evidence> = {
  id: "shared-memory",
  lineless: true,
  explains: ["memory-wait"],
  perKernel: true,
  canCheck,
  find: (subject) => cappedBy("shared-memory", subject, { sharedBytes: subject.residency.sharedBytes }),
};
