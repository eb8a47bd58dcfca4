import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli, fixture, json, ROOT, textOf } from "../helpers.js";

const at = (set, file) => fixture(`diagnose/${set}/${file}`);
const median = (values) => {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
};

/** Each row of changes.tsv, with what `report` says of its kernel from the chosen captures. */
async function diagnosedRows(set, choose = (captures) => captures) {
  const reports = new Map();
  const rows = [];
  for (const line of textOf(at(set, "changes.tsv")).trim().split("\n").slice(1)) {
    const [captures, name, causes, lines, gain] = line.split("\t");
    const files = choose(captures.split(" ")).map((file) => at(set, file));
    if (!reports.has(captures)) reports.set(captures, await json(["report", ...files]));
    const kernel = reports.get(captures).kernels.find(({ shortName }) => shortName.replace(/<.*/, "") === name);
    rows.push({ name, kernel, causes: causes.split(","), lines: lines.split(",").filter(Boolean), gain: Number(gain) });
  }
  return { changed: rows.filter(({ causes }) => causes[0]), roofs: rows.filter(({ causes }) => !causes[0]) };
}

const wrongCauses = (rows) =>
  rows.filter(({ kernel, causes }) => !causes.includes(kernel.causes[0]?.id)).map(({ name }) => name);

describe.each([
  ["everyday", { kernels: 21, roofs: 6, lines: 21, wrongLines: [], points: 3 }],
  // The compiler charges the call of the 64-bit remainder to the line before it.
  ["field", { kernels: 44, roofs: 6, lines: 36, wrongLines: ["minhash"], points: 3.5 }],
  ["unseen", { kernels: 31, roofs: 5, lines: 26, wrongLines: [], points: 2.5 }],
  [
    "ladders",
    {
      kernels: 45,
      roofs: 5,
      lines: 43,
      // Each of these has a second fault, or one that the same edit removes, and that one is named.
      otherCauses: ["sgemm_5", "transpose_3", "softmax_3", "hgemm_1"],
      wrongLines: ["reduce_3", "hgemm_4"],
      points: 10.5,
    },
  ],
])("the %s kernels", async (set, stated) => {
  const { changed, roofs } = await diagnosedRows(set);

  test("the first cause is the change that works", () => {
    expect([changed.length, wrongCauses(changed)]).toEqual([stated.kernels, stated.otherCauses ?? []]);
  });

  test("its first line is the one to edit", () => {
    const placed = changed.filter(({ lines, kernel }) => lines.length > 0 && kernel.source);
    const named = placed.filter(({ name }) => !stated.otherCauses?.includes(name));
    const wrong = named.filter(({ kernel, lines }) => !lines.includes(`${kernel.causes[0].lines[0]?.line}`));
    expect([placed.length, wrong.map(({ name }) => name)]).toEqual([stated.lines, stated.wrongLines]);
  });

  test("its gain is near the twin's", () => {
    const errors = changed.map(({ kernel, gain }) => 100 * Math.abs(kernel.causes[0].gain - gain));
    expect(median(errors)).toBeLessThan(stated.points);
  });

  test("a kernel at an honest roof gets no cause", () => {
    expect(roofs.map(({ kernel }) => kernel.causes)).toEqual(Array(stated.roofs).fill([]));
  });

  test("the raw page alone gives the same causes", async () => {
    const alone = await diagnosedRows(set, ([raw]) => [raw]);
    expect(wrongCauses(alone.changed)).toEqual(stated.otherCauses ?? []);
  });
});

test("opcodes without lines still give the causes, and the page asks for -lineinfo", async () => {
  const { changed } = await diagnosedRows("everyday", ([raw]) => [raw, "full.sass.csv.gz"]);
  expect(wrongCauses(changed)).toEqual([]);
  expect(changed.flatMap(({ kernel }) => kernel.causes[0].lines)).toEqual([]);
  const { out } = await cli(["report", at("everyday", "full.raw.csv.gz"), at("everyday", "full.sass.csv.gz")]);
  expect(out).toContain("no line table, so no cause has a line. Compile with `-lineinfo`");
});

test("the details page and the raw page put a launch at the same roof", async () => {
  const [raw, details] = await Promise.all(
    ["raw", "details"].map((page) => json(["report", at("everyday", `full.${page}.csv.gz`)])),
  );
  const classes = ({ kernels }) => Object.fromEntries(kernels.map((kernel) => [kernel.name, kernel.class]));
  expect(classes(details)).toEqual(classes(raw));
  const units = new Map(raw.kernels.map(({ name, unit }) => [name, unit]));
  expect(details.kernels.filter(({ name, unit }) => unit && unit !== units.get(name)).map(({ name }) => name)).toEqual(
    [],
  );
});

test("a debug build leads the page, and voids every other cause", async () => {
  for (const pages of [["raw"], ["raw", "source"]]) {
    const files = pages.map((page) => at("debug", `full.${page}.csv.gz`));
    const { kernels } = await json(["report", ...files]);
    expect(kernels.find(({ label }) => label === "demosaic").causes.map(({ id }) => id)).toEqual(["debug-build"]);
    expect((await cli(["report", ...files])).out).toContain("## Summary\n\n**This is a debug build.**");
  }
});

test("a Triton kernel gets advice in Triton's terms, on its Python line", async () => {
  const { out } = await cli(["report", at("unseen", "triton.raw.csv.gz"), at("unseen", "triton.source.csv.gz")]);
  expect(out).toMatch(/local memory traffic of `log_probabilities`.*Raise `num_warps`/);
  expect(out).toContain(
    '`unseen_triton.py:81` has all of the time in atomics: `tl.atomic_add(out + expert, 1.0, sem="relaxed")`',
  );
  expect(out).not.toMatch(/__launch_bounds__|threadIdx|float4|standard\.py/);
});

test("a fault that costs nothing is set aside in one sentence", async () => {
  const { out } = await cli(["report", at("unseen", "triton.raw.csv.gz")]);
  expect(out).toContain("85% of its shared memory wavefronts are replays, but DRAM is at its roof.");
});

test("a loop that stores once for each of its many items is no running sum", async () => {
  const { changed } = await diagnosedRows("unseen");
  const steps = (name) => changed.find((row) => row.name === name).kernel.causes.map(({ evidence }) => evidence.step);
  expect(steps("back_project")).toContain("register");
  expect(steps("sphere_depth")).not.toContain("register");
});

test.each(["unseen", "ladders"])("the published accuracy on %s is that of the recorded first try", async (set) => {
  const { changed, roofs } = await diagnosedRows(set);
  const recorded = textOf(at(set, "first-try.tsv"))
    .split("\n")
    .map((line) => line.split("\t"));
  const firstTry = ({ name }) => recorded.find(([kernel]) => kernel === name);
  const right = changed.filter((row) => row.causes.includes(firstTry(row)[1]));
  const placed = changed.filter(({ lines }) => lines.length > 0);
  const causes = `${right.length} of ${changed.length}`;
  const lines = `${placed.filter((row) => firstTry(row)[3] === "right").length} of ${placed.length}`;
  const points = `${Math.round(median(right.map((row) => 100 * Math.abs(firstTry(row)[2] - row.gain))))} points`;
  const clean = `${roofs.filter((row) => firstTry(row)[1] === "").length} of ${roofs.length}`;
  const manual = textOf(join(ROOT, "docs/diagnosis.md"));
  for (const figure of [causes, lines, points, clean]) expect(manual).toContain(`| ${figure} |`);
  for (const figure of [causes, lines, points]) expect(textOf(join(ROOT, "README.md"))).toContain(figure);
});

test("a thread that already has several outputs is not told to have several", async () => {
  const { kernels } = await json(["report", at("everyday", "full.raw.csv.gz")]);
  const step = (name) => kernels.find(({ label }) => label === name).causes[0].evidence.step;
  expect(["sgemm", "sgemm_shared", "sgemm_v2"].map(step)).toEqual(["tiles", "outputs", "wider"]);
});

test("the details page names fewer causes, and no wrong one", async () => {
  const { changed, roofs } = await diagnosedRows("everyday", () => ["full.details.csv.gz"]);
  const named = changed.filter(({ kernel }) => kernel.causes.length > 0);
  expect([named.length, wrongCauses(named)]).toEqual([14, []]);
  expect(roofs.flatMap(({ kernel }) => kernel.causes)).toEqual([]);
});
