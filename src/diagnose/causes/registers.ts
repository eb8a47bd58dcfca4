import { type Cap, canCheck, cappedBy } from "../signs/occupancy-cap.js";
import type { Rule } from "./rule.js";

export interface Evidence extends Cap {
  registers: number | undefined;
}

export const registers: Rule<"registers", Evidence> = {
  id: "registers",
  lineless: true,
  explains: ["memory-wait"],
  perKernel: true,
  canCheck,
  find: (subject) => cappedBy("registers", subject, { registers: subject.metrics.registers }),
};
