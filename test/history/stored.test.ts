import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { measurementsSchema } from "../../src/history/measurements.js";
import { built, fixture, folder, RUN_YAML, rawPage, textOf } from "../helpers.js";

const STORED = "research/assets/0002-d/history.txt";
const SUM = "research/0003-sum.md";
const digest = (number, ns) => ({
  [`data/${number}-d/run.yaml`]: RUN_YAML,
  [`data/${number}-d/a.csv`]: rawPage([{ ns }]),
});
const summed = () =>
  folder({
    ...digest("0001", 800_000),
    ...digest("0002", 200_000),
    "data/0003-sum/run.yaml": `${RUN_YAML}summarises: [0001, 0002]\n`,
  });

describe("history.txt", () => {
  test("that was edited gives the history page no figure", async () => {
    const place = summed();
    await built(place, SUM);
    place.write({ [STORED]: place.read(STORED).replaceAll("200000", "300000") });
    await place.run("build", "0001");
    expect(place.read("research/history.md")).toContain("leaves out 1 digest");
    expect(place.read("research/history.md")).not.toContain("300.0 µs");
  });

  test("that is missing stops a digest which sums it up, and leaves its page", async () => {
    const place = summed();
    const page = await built(place, SUM);
    place.remove(STORED);
    const { code, err } = await place.run("build", "0003");
    expect([code, place.read(SUM)]).toEqual([2, page]);
    expect(err).toContain('Run "ncu-digest build 0002" first');
    expect(await built(place, SUM)).toBe(page);
  });
});

test("renumber does not take the history page for a hand-written file", async () => {
  const place = summed();
  await built(place, SUM);
  place.git("init");
  place.git("add", ".");
  const { code, out, err } = await place.run("renumber", "0002", "0009");
  expect(code).toBe(0);
  expect(out + err).not.toContain("hand-written");
  expect(place.read("research/history.md")).toContain("0009-d.md");
});

test("a debug build gets no verdict against an optimised one, and stands apart from the line", async () => {
  const place = folder({
    "data/0001-d/run.yaml": `${RUN_YAML}variants: [baseline, next]\nsameWork: true\n`,
    "data/0001-d/baseline.csv.gz": readFileSync(fixture("diagnose/debug/full.raw.csv.gz")),
    "data/0001-d/next.csv": rawPage([{ name: "demosaic", ns: 60_000, gpu: "NVIDIA H100 80GB HBM3" }]),
  });
  const page = await built(place, "research/0001-d.md");
  expect(page).toContain("is **inconclusive**");
  expect(page).toContain("baseline is a debug build");
  const { series } = await place.json("history", "mean_fixed_point");
  expect(series).toMatchObject([{ points: [], apart: [{ reason: "debug-build" }] }]);
});

test("the history.txt of release 0.2.0 opens whole", () => {
  const text = textOf(fixture("history/history-0.2.0.txt"));
  const stored = JSON.parse(text.slice(text.indexOf("\n{")));
  expect(measurementsSchema.parse(stored)).toEqual({ ...stored, figures: [] });
});
