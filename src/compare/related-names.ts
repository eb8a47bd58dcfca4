// How people name another version of their own kernel.
import { functionName, parseName } from "../identity/parse-name.js";
import { generatedPart } from "../identity/stem.js";
import { memoised } from "../support/text.js";

/** Words that say which version it is, or how it is done, and not what it computes. */
const VERSION =
  /^(?:v?\d*|kernel|cuda|gpu|old|new|base|baseline|ref|reference|naive|simple|basic|slow|fast|faster|opt|optimi[sz]ed|improved|better|fixed|tuned|tiled|shared|smem|coalesced|unrolled|vec|vectori[sz]ed)$/;

const tellingWords = (text: string): string[] =>
  text
    .replace(/(?<=[a-z])(?=[A-Z])/g, "_")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter((word) => !VERSION.test(word));

const jobWords = memoised((name): string[] => tellingWords(generatedPart(name)?.stem ?? functionName(name)));

/** Equal for the versions of one function. */
export const jobOf = memoised((name): string => jobWords(name).join(" ") || functionName(name));

/** Every word of the one is in the other, in order, or they are run together there. */
function holds(words: string[], part: string[]): boolean {
  const pattern = new RegExp(`(?:^| )${[...part.join("")].join(" ?")}(?: |$)`);
  return (
    part.length > 0 && (`${words.filter((word) => part.includes(word))}` === `${part}` || pattern.test(words.join(" ")))
  );
}

/** As `blur` and `blur_rows`, `naive_matmul` and `matMulTiled`, `reduce0` and `reduce6`, or `v1::blur` and `v2::blur`. */
export function areRelatedNames(a: string, b: string): boolean {
  if (functionName(a) === functionName(b)) {
    // One function in another namespace, or with another operation as its argument, may do anything.
    const [was, is] = [parseName(a), parseName(b)];
    const isOneCall = `${was.templateArguments}` === `${is.templateArguments}`;
    return (
      isOneCall &&
      `${was.scope}` !== `${is.scope}` &&
      `${tellingWords(`${was.scope}`)}` === `${tellingWords(`${is.scope}`)}`
    );
  }
  const [was = [], is = []] = [a, b].map((name) => jobWords(name).map((word) => word.replace(/(?<=^[a-z]+)\d+$/, "")));
  return holds(was, is) || holds(is, was);
}

/** As `blur` and `blur_v2`: two functions whose names differ only in words that tell versions apart. */
export function areVersions(a: string, b: string): boolean {
  const withoutNumbers = (name: string): string => functionName(name).replace(/(?<![v\d])\d+/gi, "");
  // `stage_1` and `stage_2` are more likely two steps of one program.
  return withoutNumbers(a) !== withoutNumbers(b) && jobOf(a) === jobOf(b);
}
