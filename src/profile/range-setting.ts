import type { Setting } from "../model/setting.js";
import { fold, memoised } from "../support/text.js";

/** `BM=64`, `BM: 64`, `'BM': 64`, `tile=(16, 16)` or `alpha=0,5`, but not the `::` of a C++ name. */
const PAIR = /(?<![\w.])([A-Za-z_][\w.]*)['"]?\s*(=|:)\s*['"]?(\(\d+(?:, ?\d+)*\)|-?\w(?:[\w.+-]|(?<=\d),(?=\d))*)/g;

/** Names that say where a program is, and not how it is set. PyTorch numbers every operator with `seq` and `op_id`. */
const POSITION = new RegExp(
  "^(?:[ijt]|it|id|idx|index|op|name|seq|stashedseq|pid|tid|rank|device|gpu|stream|thread|worker|phase|stage|module|" +
    "layer|level|seed|time|loss|warmup|(?:global|time|train)?step|iter|iteration|epoch|rep|repeat|repetition|run|" +
    "trial|round|pass|loop|launch|call|frame|sample|token|request|microbatch)(?:id|idx|index|no|num|number)?$",
);
/** `batch_idx` is a position too, but `config_id` chooses a setting. */
const NUMBERING = /^(?!config|algo|variant).*(?:[_.](?:id|idx|index)|[a-z](?:Id|Idx|Index))$/;

function pairsIn(range: string): [string, string][] {
  const found = [...range.matchAll(PAIR)].map(([, name = "", sign, value = ""]) => ({ name, sign, value }));
  // `backward: AddBackward0` is a title, where `BM: 64, layout: row` is a list.
  const isList = found.some(({ value }) => /^-?\d/.test(value));
  const kept = found.filter(({ sign, value }, at) => sign === "=" || /^[-(\d]/.test(value) || (isList && at > 0));
  return kept.map(({ name, value }) => [name, value.replaceAll(" ", "")]);
}

/** A title such as `matmul: BM=64` must not swallow the first name as its value. */
const TITLE = /[\w.]+:\s*(?=['"]?[A-Za-z_][\w.]*['"]?\s*[=:][^:])/g;

/** The parameters that a launch's nested NVTX ranges name; an inner range overrides an outer one. */
export const settingIn = memoised((ranges): Setting | null => {
  const pairs = ranges
    .split(" > ")
    .flatMap((range) => pairsIn(range.replace(TITLE, "")))
    .filter(([name]) => !POSITION.test(fold(name)) && !NUMBERING.test(name));
  return pairs.length > 0 ? Object.fromEntries(pairs) : null;
});
