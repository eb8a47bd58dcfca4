import { cpSync } from "node:fs";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { built, fixture, folder, ROOT, rawPage, textOf } from "../helpers.js";
import { ab, digest, filled, runs, starved, stepsOf, tree, yamlOf } from "./digests.js";

const HISTORY = "research/history.md";

describe("a kernel's course", () => {
  test("is in order of date, marks the real step, and fits the schema", async () => {
    const late = { ...digest(1, { k: 70 }), "data/1-d/run.yaml": "title: D\ndate: 2027-03-01\ncommit: abc1234\n" };
    const found = await tree(late, digest(2, { k: 100 }), digest(3, { k: 100 })).json("history", "K");
    expect(stepsOf(found)).toEqual(["2 null, 3 same, 1 faster"]);
    expect(found.series[0].points[2]).toMatchObject({
      commit: "abc1234",
      date: "2027-03-01",
      ratio: expect.closeTo(0.7),
    });
    const schema = JSON.parse(textOf(`${ROOT}/schemas/history.schema.json`));
    expect(new Ajv({ strict: false }).validate(schema, found)).toBe(true);
  });

  test.each([
    ["GPU", "hardware: {gpu: H100}", "hardware: {gpu: H200}"],
    ["or unnamed GPU", "hardware: {gpu: H100}", ""],
    ["clock control", "profiler: {clockControl: none}", "profiler: {clockControl: base}"],
    ["workload", "workloads: [small]\ncaptures: a-*.csv", "workloads: [large]\ncaptures: a-*.csv"],
  ])("starts anew on another %s", async (_, first, second) => {
    const place = tree(digest(1, { k: 100 }, first), digest(2, { k: 50 }, second), digest(3, { k: 100 }, first));
    expect(stepsOf(await place.json("history", "k"))).toEqual(["1 null, 3 same", "2 null"]);
  });

  test("keeps inputs of different sizes apart, though nobody named them", async () => {
    const large = { k: { us: 400, grid: "(40000, 1, 1)" } };
    const place = tree(digest(1, { k: 100 }), digest(2, large), digest(3, { k: 100 }), digest(4, large));
    expect(stepsOf(await place.json("history", "k"))).toEqual(["2 null, 4 same", "1 null, 3 same"]);
  });

  test("has no steps over 60 noisy measurements of one build", async () => {
    let seed = 7;
    const noise = () => {
      seed = (seed * 48_271) % 2_147_483_647;
      return 0.95 + (0.1 * seed) / 2_147_483_647;
    };
    const place = tree(...Array.from({ length: 60 }, (_, at) => digest(at + 1, { a: 100, b: 50, c: 20 }, "", noise)));
    const found = await place.json("history");
    expect(found.series.map(({ points, drift }) => [points.length, drift])).toEqual(Array(3).fill([60, null]));
    expect(stepsOf(found).join()).not.toMatch(/faster|slower/);
    expect((await built(place, HISTORY)).split("\n").length).toBeLessThan(100);
  });

  test("flags drift that no step shows, from the day asked for", async () => {
    const place = tree(...[1, 2, 3, 4, 5, 6, 7, 8].map((at) => digest(at, { k: 100 * 1.012 ** at })));
    const found = await place.json("history", "k");
    expect(stepsOf(found)[0]).not.toContain("slower");
    expect(found.series[0].drift).toBe("slower");
    expect(await built(place, HISTORY)).toContain("`k` has drifted, with no single step: it is **8.7% slower**");
    const [recent] = (await place.json("history", "k", "--since", "2027-01-07")).series;
    expect([recent.points.length, recent.drift]).toEqual([2, null]);
  });

  test("follows a fusion and a rename, by any of the names", async () => {
    const place = tree(
      digest(1, { a: 60, b: 40, other: 10 }),
      ab(2, { a: 60, b: 40, other: 10 }, { ab: 50, other: 10 }, "pairs: [{baseline: [a, b], candidate: ab}]"),
      digest(3, { ab_v2: 25, other: 10 }),
    );
    for (const name of ["a", "ab", "ab_v2"])
      expect(stepsOf(await place.json("history", name))[0]).toBe("1 null, 2 same, 2 faster, 3 faster");
  });

  test("does not take the lone kernels of two programs for one", async () => {
    expect(stepsOf(await tree(digest(1, { a: 60 }), digest(2, { b: 30 })).json("history"))).toEqual([
      "1 null",
      "2 null",
    ]);
  });

  test.each([
    [50, "status: Rejected", "rejected"],
    [150, "", "no-gain"],
  ])("sets a candidate of %d µs with '%s' apart", async (us, status, reason) => {
    const place = tree(ab(1, { k: 100 }, { k: us }, status), digest(2, { k: 100 }));
    const found = await place.json("history", "k");
    expect(stepsOf(found)).toEqual(["1 null, 2 same"]);
    expect(found.series[0].apart).toMatchObject([{ variant: "next", reason }]);
  });

  test("keeps a slower candidate that was accepted", async () => {
    expect(stepsOf(await tree(ab(1, { k: 100 }, { k: 150 }, "status: Accepted")).json("history", "k"))).toEqual([
      "1 null, 1 slower",
    ]);
  });

  test("takes only the best setting from a sweep", async () => {
    const times = { t8: 90, t16: 50, t32: 70 };
    const variants = Object.keys(times).map((name) => `${name}: {parameters: {tile: ${name.slice(1)}}}`);
    const place = tree(
      digest(1, { k: 100 }),
      yamlOf(2, `variants: {${variants.join(", ")}}`),
      ...Object.entries(times).map(([name, k]) => runs(`data/2-d/${name}`, { k })),
    );
    const [{ points, apart }] = (await place.json("history", "k")).series;
    expect([points.map(({ variant, step }) => [variant, step]), apart]).toEqual([
      [
        ["", null],
        ["t16", "faster"],
      ],
      [],
    ]);
  });

  test("is found for a kernel too small for the page", async () => {
    const many = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`k${at}`, 100 + at]));
    const place = tree(digest(1, { ...many, tiny: 20 }), digest(2, { ...many, tiny: 10 }));
    expect(stepsOf(await place.json("history", "tiny"))).toEqual(["1 null, 2 faster"]);
  });

  test("follows the data folders, not the pages", async () => {
    const place = tree(digest(1, { k: 100 }), digest(2, { k: 100 }));
    await built(place, HISTORY);
    place.write(digest(2, { k: 200 }));
    expect(stepsOf(await place.json("history", "k"))).toEqual(["1 null, 2 slower"]);
  });

  test("explains an unknown name and a bad day", async () => {
    const place = tree(digest(1, { demosaic: 100 }));
    expect(await place.run("history", "demosiac")).toMatchObject({
      code: 2,
      err: expect.stringContaining('Did you mean "demosaic"?'),
    });
    expect(await place.run("history", "--since", "March")).toMatchObject({
      code: 2,
      err: expect.stringContaining("such as 2027-03"),
    });
  });
});

describe("advice", () => {
  const fates = async (...digests) =>
    (await tree(...digests).json("history")).advice
      .filter(({ id }) => id === "small-grid")
      .map(({ digest, state, outcome }) => [digest, state, outcome?.digest]);

  test("is listed once while it is open", async () => {
    expect(await fates(digest(1, { k: starved }), digest(2, { k: starved }))).toEqual([["0002", "open", undefined]]);
  });

  test("was tried where the cause went, and stays open if that build was rejected", async () => {
    const trial = (more) => [
      digest(1, { k: starved }),
      ab(2, { k: starved }, { k: filled }, `sameWork: true\n${more}`),
    ];
    expect(await fates(...trial(""))).toEqual([["0001", "tried", "0002"]]);
    expect(await fates(...trial("status: Rejected"))).toEqual([["0001", "open", "0002"]]);
  });

  test("leaves the backlog when its kernel is replaced, but not when a capture leaves the kernel out", async () => {
    const first = () => digest(1, { k: starved, other: 50 });
    expect(await fates(first(), digest(2, { x: 9, y: 9, other: 50 }))).toEqual([["0001", "changed", "0002"]]);
    expect(await fates(first(), digest(2, { other: 50 }))).toEqual([["0001", "open", undefined]]);
  });

  test("is not called tried where the later capture could not show the cause", async () => {
    expect(
      await fates(digest(1, { k: starved }), digest(2, { k: { us: 100, grid: "(8, 1, 1)", cc: "9.0" } })),
    ).not.toContainEqual(["0001", "tried", "0002"]);
  });
});

test("the shipped digests reuse a baseline, and close the loop on the fusion", async () => {
  const place = folder();
  for (const name of ["data", "research/adr"]) cpSync(`${ROOT}/${name}`, place.path(name), { recursive: true });
  const found = await place.json("history", "demosaic");
  expect(stepsOf(found)[0]).toBe("3 null, 4 same");
  expect(found.series[0].apart.map(({ reason }) => reason)).toEqual(["no-gain", "incorrect"]);
  expect(await built(place, HISTORY)).toContain(
    "Fuse `gain`, `offset` and `clamp01` | predicted 66%, measured **66.1%**",
  );
  expect(place.read("research/0008-imaging-summary.md")).toContain(
    "| `tone_fused` | **2.9× faster** | 21.9 µs | 7.42 µs |",
  );
  const [backlog, tried] = place.read(HISTORY).split("## Advice that was tried");
  expect(backlog).not.toMatch(/in `tiled`|`spill`/);
  expect(tried).toMatch(/`naive` \| predicted \d+%, measured \*\*32.9%/);
  expect(tried).toMatch(/`tiled` \| predicted \d+%, measured \*\*69.7%/);
  const index = place.read("research/index.md");
  expect(index).toMatch(/0008.*became \*\*2.9× faster\*\*.*`blur<17, 0>` is slower at 576x324/);
  expect(index).toMatch(/0004.*2027-01-02 \| 272.9 µs → 183.9 µs at 1920x1080/);
  // The other pages' records must give what their data folders gave.
  expect((await place.run("build", "0008", "--check")).code).toBe(0);
});

describe("the page", () => {
  const two = (more = {}) => tree(digest(1, { k: 100 }), digest(2, { k: 50 }), more);

  test("is linked from digests, and building one reads no other's captures", async () => {
    const place = two();
    expect(await built(place, "research/0001-d.md")).toContain("[Kernel history](history.md)");
    place.write({ "data/1-d/a-run0.csv": "broken", ...digest(2, { k: 25 }) });
    expect((await place.run("build", "2")).code).toBe(0);
    expect(place.read(HISTORY)).toContain("**4.0× faster**");
    expect(place.has("research/assets/history/k.svg")).toBe(true);
  });

  test("can be renamed or turned off", async () => {
    const [renamed, off] = [
      two({ "ncu-digest.yaml": "history: kernels.md" }),
      two({ "ncu-digest.yaml": "history: false" }),
    ];
    expect(await built(renamed, "research/0001-d.md")).toContain("(kernels.md)");
    expect(await built(off, "research/0001-d.md")).not.toContain("Kernel history");
    expect([renamed.has("research/kernels.md"), renamed.has(HISTORY), off.has(HISTORY)]).toEqual([true, false, false]);
  });

  test("leaves a hand-written file of its name alone and unlinked, even when forced", async () => {
    const place = two({ [HISTORY]: "# How we began\n" });
    expect((await place.run("build", "--force")).code).toBe(0);
    expect(place.read(HISTORY)).toBe("# How we began\n");
    expect(place.read("research/0001-d.md") + place.read("research/index.md")).not.toContain("history.md");
  });

  test("has the digests that 0.1.0 wrote, which stored no figures", async () => {
    const place = folder();
    cpSync(fixture("build/release-0.1.0"), place.root, { recursive: true });
    await place.run("build", "0001");
    expect(place.read(HISTORY)).toContain("[0002](0002-tiled.md) tiled | 7.96 µs, **3.0× faster**");
  });
});

test("a new digest does not take the number of a draft that the site excludes", async () => {
  const place = folder({
    "mkdocs.yml": "docs_dir: research\nexclude_docs: 0007-*.md\n",
    "research/0007-draft.md": "# Research-0007: Draft\n",
  });
  await place.write({ "a.csv": rawPage([{ ns: 5 }]) }).run("new", "Next", "a.csv");
  expect(place.has("data/0008-next")).toBe(true);
});
