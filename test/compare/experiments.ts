import { folder, RUN_YAML, rawPage } from "../helpers.js";

export const JITTER = [1, 1.002, 0.998, 1.001, 0.999];
let pid = 100;

/** Five runs of these launches, as files named `<stem>-runN.csv`. */
export function runs(stem, launches, jitter = JITTER, prefix = "") {
  return Object.fromEntries(
    jitter.map((factor, at) => [
      `${stem}-run${at + 1}.csv`,
      prefix +
        rawPage(
          launches.map((launch) => ({ ...launch, ns: Math.round(launch.ns * factor) })),
          pid++,
        ),
    ]),
  );
}

export function ab(baseline, candidate) {
  const place = folder({ ...baseline, ...candidate });
  const args = ["compare", "--baseline", ...Object.keys(baseline), "--candidate", ...Object.keys(candidate)];
  return { json: (...more) => place.json(...args, ...more), run: (...more) => place.run(...args, ...more) };
}

export function experiment(yaml, ...sets) {
  const files = Object.entries(Object.assign({ "run.yaml": RUN_YAML + yaml }, ...sets));
  const place = folder(Object.fromEntries(files.map(([name, content]) => [`data/0734-blur/${name}`, content])));
  return { ...place, result: () => place.json("compare", "data/0734-blur") };
}

export const verdicts = ({ kernels }) => Object.fromEntries(kernels.map(({ label, verdict }) => [label, verdict]));
export const one = (ns, more = {}) => [{ ns, ...more }];
