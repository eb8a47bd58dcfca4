import type { Figure } from "../../model/figure.js";
import type { Templates } from "../../pages/markdown/templates.js";
import { splitFigureName } from "../../records/figures-file.js";
import { ignoreInputError } from "../ignore-input-error.js";
import { reprinted } from "../printed-figures.js";
import type { Difference } from "./differences.js";
import type { Conclusions } from "./on-page.js";

export interface DifferenceView {
  /** The variant and workload, where there are several. */
  scope: string;
  kernel: string | null;
  what: string;
  before: Figure | null;
  after: Figure | null;
}

/** Another release may have had a cause that this one has no words for. */
function causeName(id: string, templates: Templates): string {
  try {
    return templates.phrase("cause-name", { id });
  } catch (error) {
    return ignoreInputError(error) ?? id;
  }
}

/** `side` is one that has the conclusion. */
export function differenceView(
  { name, before, after }: Difference,
  side: Conclusions,
  templates: Templates,
): DifferenceView {
  const [prefix, last] = splitFigureName(name);
  const parts = prefix.split(".").filter(Boolean);
  const kernel = side.figures.get(`${prefix}name`)?.slice(1, -1) ?? null;
  const isTotal = parts.at(-1) === "total";
  // The name of a step's cause depends on evidence that is not stored.
  const isKernelCause = last === "cause" && parts.at(-1) !== "step";
  const shown = (text: string | undefined): Figure | null => {
    if (text === undefined) return null;
    return reprinted(text && isKernelCause ? causeName(text, templates) : text || "none");
  };
  return {
    scope: (kernel || isTotal ? parts.slice(0, -1) : parts).join(", "),
    kernel,
    what: isTotal ? `kernel time${last === "time" ? "" : ` ${last}`}` : last === "best" ? "best setting" : last,
    before: shown(before),
    after: shown(after),
  };
}
