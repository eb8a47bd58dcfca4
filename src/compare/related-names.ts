// How people name another version of their own kernel.
import { functionName } from "../identity/parse-name.js";
import { generatedPart } from "../identity/stem.js";
import { memoised } from "../support/text.js";

/** Words that say which version it is, or how it is done, and not what it computes. */
const VERSION =
  /^(?:v?\d*|kernel|cuda|gpu|old|new|base|baseline|ref|reference|naive|simple|basic|slow|fast|faster|opt|optimi[sz]ed|improved|better|fixed|tuned|tiled|shared|smem|coalesced|unrolled|vec|vectori[sz]ed)$/;

const jobWords = memoised((name): string[] =>
  (generatedPart(name)?.stem ?? functionName(name))
    .replace(/(?<=[a-z])(?=[A-Z])/g, "_")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter((word) => !VERSION.test(word)),
);

/** Equal for the versions of one function. */
export const jobOf = memoised((name): string => jobWords(name).join(" ") || functionName(name));

/** As `blur` and `blur_rows`, or `naive_matmul` and `matmulTiled`: every telling word of one is in the other, in order. */
export function areRelatedNames(a: string, b: string): boolean {
  const [fewer = [], more = []] = [jobWords(a), jobWords(b)].sort((x, y) => x.length - y.length);
  // One function in another namespace, or with another operation as its argument, may do anything.
  if (functionName(a) === functionName(b)) return false;
  return fewer.length > 0 && `${more.filter((word) => fewer.includes(word))}` === `${fewer}`;
}

/** As `blur` and `blur_v2`: two functions whose names differ only in words that tell versions apart. */
export function areVersions(a: string, b: string): boolean {
  const withoutNumbers = (name: string): string => functionName(name).replace(/(?<![v\d])\d+/gi, "");
  // `stage_1` and `stage_2` are more likely two steps of one program.
  return withoutNumbers(a) !== withoutNumbers(b) && jobOf(a) === jobOf(b);
}
