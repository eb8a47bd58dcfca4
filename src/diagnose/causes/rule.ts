import type { Weight } from "../source/listing.js";
import type { Subject } from "../subject.js";

/** A sign that several causes share. A detection that rests on one is listed only when no other cause explains it. */
export type Symptom = "memory-wait" | "barrier-wait" | "busy-unit" | "few-warps" | "unused-gpu";

/** What a rule found in one kernel. */
export interface Detection<Evidence> {
  /** The estimated share of the kernel's time that removing the cause saves; null when it cannot be estimated. */
  gain: number | null;
  /** The figures that show it, which the cause's template words. */
  evidence: Evidence;
  /** How much of that evidence each instruction holds. The lines with the most are named. */
  weight?: Weight | undefined;
  symptom?: Symptom | undefined;
  /** In place of the rule's own list. */
  explains?: Symptom[];
  /** Listed whatever its gain. */
  always?: boolean;
  /** Listed after the others whatever its gain, since it takes a rewrite or may not be possible. */
  later?: boolean;
  /** The change replaces the code that the other causes lie in. */
  replacesCode?: boolean;
  /** The gain is a bound, which assumes something that the counters cannot show. */
  atMost?: boolean;
}

/** All that the code knows of one cause. Its words are in `templates/causes/<id>.hbs`. */
export interface Rule<Id extends string = string, Evidence = object, Of extends Subject = Subject> {
  id: Id;
  explains?: Symptom[];
  /** The caller of a library's kernel can change it. */
  ofTheCall?: true;
  /** A library's name for its kernel shows it, so it is advised without counters. */
  showsInName?: true;
  /** Only an edit of the kernel removes it, so a framework's kernels are not told of it. */
  ownOnly?: true;
  /** It fills a pipe of the SM, so a nearly idle SM rules it out. */
  fillsSm?: true;
  /** It lies in the launch or the build, so no line of the kernel has it. */
  lineless?: true;
  /** Its advice quotes the kernel's own figures, so kernels do not share it. */
  perKernel?: true;
  /** A reader would notice it in ncu, so the page says why it is not listed. */
  notable?: true;
  /** No other cause holds beside it. */
  voidsTheRest?: true;
  /** Whether the capture holds enough to rule the cause out. */
  canCheck(subject: Of): boolean;
  find(subject: Of): Detection<Evidence> | null;
}
