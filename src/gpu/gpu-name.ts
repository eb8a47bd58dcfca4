const BRANDS = /^(?:nvidia|geforce|tesla|quadro|rtx|gtx|gpu|generation)$/;
/** How one chip is sold. People leave these out: "H100" for "NVIDIA H100 80GB HBM3". */
const PACKAGING = [/^(?:sxm|pcie|nvl)$/, /^\d+gb$/, /^hbm/];

function wordsOf(name: string): string[] {
  const words = name
    .toLowerCase()
    .replace(/\b(rtx|gtx)(?=\w)|(\d)(?=ti\b|super\b)/g, "$1$2 ")
    .replace(/(?<=\d) (?=gb\b)|(?<=sxm)\d/g, "")
    .split(/[^a-z0-9]+/)
    .filter((word) => word !== "" && !BRANDS.test(word));
  // NVIDIA names the SXM boards by their memory alone.
  const isBoard = words.includes("hbm3") && !words.some((word) => PACKAGING[0]?.test(word));
  return isBoard ? [...words, "sxm"] : words;
}

/** The one rule for GPU names. A name that somebody typed may leave out the packaging; two that tools printed may not. */
export function isSameGpu(a: string, b: string, typed: boolean): boolean {
  const both = [wordsOf(a), wordsOf(b)];
  const agreeOn = (isPart: (word: string) => boolean, optional: boolean): boolean => {
    const [first, second] = both.map((words) => words.filter(isPart).join());
    return first === second || (optional && (first === "" || second === ""));
  };
  return (
    agreeOn((word) => !PACKAGING.some((kind) => kind.test(word)), false) &&
    PACKAGING.every((kind) => agreeOn((word) => kind.test(word), typed))
  );
}
