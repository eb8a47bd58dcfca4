import { expect, test } from "vitest";
import { diagnosedRows as labelledRows } from "../../scripts/score/labelled-set.js";
import { isRight } from "../../scripts/score/tally.js";
import { cli, fixture, json } from "../helpers.js";

const at = (set, file) => fixture(`diagnose/${set}/${file}`);

async function diagnosedRows(set, choose?) {
  const rows = await labelledRows(fixture(`diagnose/${set}`), choose);
  return { changed: rows.filter(({ causes }) => causes[0]), roofs: rows.filter(({ causes }) => !causes[0]) };
}

const wrongCauses = (rows) => rows.filter((row) => !isRight(row)).map(({ name }) => name);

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

test("a thread that already has several outputs is not told to have several", async () => {
  const { kernels } = await json(["report", at("everyday", "full.raw.csv.gz")]);
  const step = (name) =>
    kernels.find(({ label }) => label === name).causes.find(({ id }) => id === "reuse").evidence.step;
  expect(["sgemm", "sgemm_shared", "sgemm_v2"].map(step)).toEqual(["tiles", "outputs", "wider"]);
});

test("the details page names fewer causes, and no wrong one", async () => {
  const { changed, roofs } = await diagnosedRows("everyday", () => ["full.details.csv.gz"]);
  const named = changed.filter(({ kernel }) => kernel.causes.length > 0);
  expect(named.length).toBeGreaterThanOrEqual(14);
  expect(wrongCauses(named)).toEqual([]);
  expect(roofs.flatMap(({ kernel }) => kernel.causes)).toEqual([]);
});
