import { folder, rawPage } from "../helpers.js";

const NOISE = [1, 1.004, 0.997, 1.002, 0.995];
let pid = 0;

/** Five runs. A kernel is its time in µs, or its figures. */
export function runs(stem, kernels, noise = (run) => NOISE[run]) {
  const launches = (run) =>
    Object.entries(kernels).map(([name, given]) => {
      const { us, ...figures } = typeof given === "number" ? { us: given } : given;
      return { name, ns: Math.round(us * 1000 * noise(run)), ...figures };
    });
  return Object.fromEntries(NOISE.map((_, run) => [`${stem}-run${run}.csv`, rawPage(launches(run), ++pid)]));
}

const dayOf = (number) => new Date(Date.UTC(2027, 0, number)).toISOString().slice(0, 10);
export const yamlOf = (number, more) => ({
  [`data/${number}-d/run.yaml`]: `title: D\ndate: ${dayOf(number)}\n${more}`,
});
export const digest = (number, kernels, more = "", noise?) => ({
  ...yamlOf(number, more),
  ...runs(`data/${number}-d/a`, kernels, noise),
});
export const ab = (number, before, after, more = "") => ({
  ...yamlOf(number, `variants: {baseline: {}, next: {}}\n${more}`),
  ...runs(`data/${number}-d/baseline`, before),
  ...runs(`data/${number}-d/next`, after),
});
export const tree = (...digests) => folder(Object.assign({}, ...digests));
export const stepsOf = ({ series }) =>
  series.map(({ points }) => points.map(({ digest, step }) => `${Number(digest)} ${step}`).join(", "));

export const starved = {
  us: 400,
  grid: "(8, 1, 1)",
  sms: 132,
  waves: 0.01,
  compute: 3,
  memory: 3,
  achieved: 12,
  theoretical: 100,
};
export const filled = { ...starved, us: 100, grid: "(8000, 1, 1)", waves: 7.6, compute: 85, achieved: 90 };
