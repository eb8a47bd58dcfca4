import type { Subject } from "../subject.js";

/** A sign that several causes share. It is a cause only when none of them explains it. */
export type Symptom = "memory-wait" | "barrier-wait" | "unused-gpu";

export interface Finding<Evidence> {
  /** The estimated share of the kernel's time that removing the cause saves; null when it cannot be estimated. */
  gain: number | null;
  /** The figures that show it, which the cause's template words. */
  evidence: Evidence;
  /** Listed whatever its gain. */
  always?: boolean;
}

/** All that the code knows of one cause. Its words are in `templates/causes/<id>.hbs`. */
export interface Rule<Id extends string = string, Evidence = object> {
  id: Id;
  symptom?: Symptom;
  explains?: Symptom[];
  /** The caller of a library's kernel can change it. */
  ofTheCall?: true;
  /** Its advice quotes the kernel's own figures, so kernels do not share it. */
  perKernel?: true;
  /** Whether the capture holds enough to rule the cause out. */
  canCheck(subject: Subject): boolean;
  find(subject: Subject): Finding<Evidence> | null;
}
