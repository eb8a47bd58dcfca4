import type { Library } from "../records/library.js";
import type { DocRecord } from "../records/records.js";

export interface Relation {
  record: DocRecord;
  reason: "cites" | "kernel" | "workstream";
  kernel: string | null;
}

const MOST_FOUND = 6;
// A kernel called `offset` shares its name with every other offset in a large tree.
const MOST_USES_OF_A_WORD = 3;

/** Records that nobody listed, the surest first, and how many more there are. */
export function findRelated(
  self: DocRecord,
  known: DocRecord[],
  library: Library,
): { found: Relation[]; more: number } {
  const seen = new Set([self, ...known]);
  const found: Relation[] = [];
  let more = 0;
  const add = (records: DocRecord[], reason: Relation["reason"], kernel: string | null = null): void => {
    for (const record of records) {
      if (seen.has(record)) continue;
      if (reason !== "workstream") seen.add(record);
      if (found.length < MOST_FOUND) found.push({ record, reason, kernel });
      else more++;
    }
  };
  add(library.citing(self), "cites");
  for (const kernel of self.kernels ?? []) {
    const records = library.naming(kernel);
    const isCommon =
      /^[A-Za-z][a-z]*$/.test(kernel) && records.length - Number(records.includes(self)) > MOST_USES_OF_A_WORD;
    if (!isCommon) add(records, "kernel", kernel);
  }
  add(library.inWorkstream(self.workstream), "workstream");
  return { found, more };
}
