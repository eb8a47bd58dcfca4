import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test, vi } from "vitest";
import { built, ROOT } from "../helpers.js";
import { looping, programs, useFilteringNcu } from "./filtering.js";

useFilteringNcu();

const DATA = "data/0001-x";
const build = (blur, prints = "", tone = 40_000) => `${looping(2, `blur|9|${blur}`, `tone|9|${tone}`)}echo "${prints}"`;
const GATE = "--against 1 --fail-on slower";

async function stored(options, a, b = a) {
  const place = programs({ a, b });
  const { code, err } = await place.capture(`--title X --budget 0 --variant a --variant b ${options} -- ./{variant}`);
  if (code !== 0) throw new Error(err);
  place.passes();
  return place;
}

describe("--against", () => {
  test("times three runs when nothing moved, and else counts only the kernel that did", async () => {
    const place = await stored("--runs 3", build(100_000));
    expect((await place.capture(`${GATE} -- ./a`)).code).toBe(0);
    expect(place.passes().map(({ isThorough }) => isThorough)).toEqual([false, false, false]);
    expect((await place.scripts({ c: build(130_000) }).capture(`${GATE} -- ./c`)).code).toBe(1);
    expect(place.counted()).toEqual([["blur|9|130000"]]);
    vi.stubEnv("GHZ", "2.4");
    expect((await place.capture(`${GATE} --runs 3 -- ./c`)).code).toBe(1);
  });

  test("checks the digest's score without being asked", async () => {
    const place = await stored("--runs 3 --score sum", build(100_000, "sum 42"));
    const gate = async (prints, more = "") =>
      place.scripts({ c: build(100_000, prints) }).capture(`${GATE}${more} -- ./c`);
    expect((await gate("sum 42")).code).toBe(0);
    for (const prints of ["sum nan", "sum 41"])
      expect(await gate(prints)).toMatchObject({ code: 1, err: expect.stringContaining("is incorrect") });
    expect(await gate("")).toMatchObject({ code: 1, out: expect.stringContaining("`sum` could not be read") });
    expect((await gate("", " --skip-scores")).code).toBe(0);
  });

  test("reads a time in the unit of the stored runs", async () => {
    const place = await stored("--runs 3 --lower elapsed", build(100_000, "elapsed: 850.0 ms"));
    expect(place.read(`${DATA}/run.yaml`)).toContain("unit: ms");
    const gate = (time) => place.scripts({ c: build(100_000, `elapsed: ${time}`) }).capture(`${GATE} -- ./c`);
    expect((await gate("0.850 s")).code).toBe(0);
    expect(await gate("1.30 s")).toMatchObject({ code: 1, out: expect.stringContaining("52.9% slower") });
  });

  test("checks one build's own figures", async () => {
    const place = programs({ a: build(100_000, "sum 42 and fps 9"), b: build(100_000, "sum nan") });
    await place.capture("--title X --runs 3 --score sum --higher fps -- ./a");
    expect(await built(place, "research/0001-x.md")).toMatch(/fps/);
    expect([(await place.capture(`${GATE} -- ./a`)).code, (await place.capture(`${GATE} -- ./b`)).code]).toEqual([
      0, 1,
    ]);
  });

  test("does not call a score wrong that another command printed", async () => {
    const place = await stored("--runs 3 --score sum --end-to-end=./{variant}\t9", build(100_000, "sum 4$1"));
    expect(await place.capture(`${GATE} -- ./a`)).toMatchObject({
      code: 1,
      err: expect.stringContaining("a score could not be checked"),
    });
  });

  test("measures against an accepted candidate, though its result was mixed", async () => {
    const place = programs({ a: build(100_000), b: build("$((20000 * $1))") });
    const workloads = "--workload small=1 --workload large=9";
    await place.capture(`--title X --budget 0 --runs 3 --variant a --variant b ${workloads} -- ./{variant} {workload}`);
    const gate = () => place.capture(`${GATE} --budget 0 --runs 3 --workload small=1 -- ./a {workload}`);
    const { code, out } = await gate();
    expect([code, out.includes("Same binary?"), out.includes("`large` was not run")]).toEqual([0, false, true]);
    place.write({ [`${DATA}/run.yaml`]: `${place.read(`${DATA}/run.yaml`)}status: Accepted\n` });
    expect(await gate()).toMatchObject({ code: 1, out: expect.stringContaining("b-0001") });
  });

  test.each([1, 3])("checks an end-to-end figure of %i stored runs without being asked", async (runs) => {
    const place = await stored(`--runs ${runs} --higher fps`, build(100_000, "fps 100.$(($$ % 3))"));
    const gate = (prints, more = "") =>
      place.scripts({ c: `echo >>starts\n${build(100_000, prints)}` }).capture(`${GATE}${more} -- ./c`);
    expect((await gate("fps 100.1")).code).toBe(0);
    expect(place.read("starts").length - place.passes().length).toBe(1);
    expect(await gate("fps 40.$(($$ % 3))")).toMatchObject({ code: 1, err: expect.stringContaining("slower") });
    expect(await gate("")).toMatchObject({ code: 1, out: expect.stringContaining("`fps` could not be read") });
    expect((await gate("fps 40", " --skip-end-to-end")).code).toBe(0);
  });

  test("checks stored wall time", async () => {
    const place = await stored("--runs 3 --end-to-end --warmup 0", build(100_000));
    place.scripts({ c: `[ -n "\${COUNTING+set}" ] || sleep 0.6\n${build(100_000)}` });
    expect(await place.capture(`${GATE} --runs 3 -- ./c`)).toMatchObject({
      code: 1,
      out: expect.stringContaining("wall time"),
    });
  });

  test.each(["--higher fps ", ""])("fails until the command of %sunprofiled runs is typed again", async (figure) => {
    const own = "--end-to-end=./{variant}\t9";
    const place = await stored(`--runs 3 ${figure}${own}`, build(100_000, "fps 10$1.$(($$ % 3))"));
    expect(await place.capture(`${GATE} -- ./a`)).toMatchObject({
      code: 1,
      out: expect.stringContaining("could not be read"),
      err: expect.stringContaining("could not be compared"),
    });
    if (figure) expect((await place.capture(`${GATE} --end-to-end=./a\t9 -- ./a`)).code).toBe(0);
  });

  test("saves the end-to-end figures that it checks", async () => {
    const place = await stored("--runs 3 --higher fps", build(100_000, "fps 100.$(($$ % 3))"));
    place.scripts({ c: build(100_000, "fps 70.$(($$ % 3))") });
    expect((await place.capture(`${GATE} --lower fps -- ./c`)).err).toContain("so write --higher");
    expect((await place.capture(`${GATE} --runs 3 --budget 0 --title Y -- ./c`)).code).toBe(1);
    expect(await built(place, "research/0002-y.md")).toMatch(/fps.*−\d\d\.\d%/);
  });
});

describe("--into", () => {
  const MORE = "--into 1 --runs 2 --budget 0 --variant a --variant b";

  test.each([
    ["a program", (place) => place.scripts({ b: build(99_000, "fps 9") }), "", /program or its arguments have changed/],
    ["arguments", () => {}, " 3", /program or its arguments have changed/],
    ["a library", (place) => place.write({ ns: "50000" }), "", /blur takes 0.50 times its stored time/],
  ])("refuses changed %s, and pools nothing of it", async (_, change, args, message) => {
    const place = await stored("--runs 1 --higher fps", build("$(cat ns || echo 100000)", "fps 9"));
    const before = [readdirSync(place.path(DATA)), place.read(`${DATA}/end-to-end.csv`)];
    change(place);
    const result = await place.capture(`${MORE} --higher fps -- ./{variant}${args}`);
    expect(result).toMatchObject({ code: 2, err: expect.stringMatching(message) });
    expect([readdirSync(place.path(DATA)), place.read(`${DATA}/end-to-end.csv`)]).toEqual(before);
    expect((await place.capture(`${MORE} --same-program -- ./{variant}${args}`)).code).toBe(0);
  });

  test("refuses another end-to-end command, and needs none for timing runs", async () => {
    const place = await stored("--runs 1 --higher fps --end-to-end=./{variant}\t9", build(100_000, "fps 1$1"));
    expect((await place.capture(`${MORE} -- ./{variant}`)).code).toBe(0);
    expect((await place.capture(`${MORE} --higher fps -- ./{variant}`)).err).toContain("arguments have changed");
  });

  test("refuses a script whose imports changed, and not one whose notes did", async () => {
    const place = programs({ python: build(100_000) });
    place.write({ "train.py": "", "model.py": "", "README.md": "" });
    for (const args of [["init"], ["add", "."], ["commit", "-m", "start"]]) place.git(...args);
    await place.capture("--title X --budget 0 -- ./python train.py");
    place.write({ "README.md": "More" });
    expect((await place.capture("--into 1 --runs 2 --budget 0 -- ./python train.py")).code).toBe(0);
    place.write({ "model.py": "x = 1" });
    expect((await place.capture("--into 1 --runs 3 -- ./python train.py")).err).toContain("model.py has changed");
  });

  test("refuses a small change of time when a tracked input has changed", async () => {
    const place = programs({ app: build("$(cat ns.txt)") });
    place.write({ "ns.txt": "100000" });
    for (const args of [["init"], ["add", "."], ["commit", "-m", "start"]]) place.git(...args);
    await place.capture("--title X --budget 0 -- ./app");
    place.write({ "ns.txt": "110000" });
    expect((await place.capture("--into 1 --runs 2 -- ./app")).err).toMatch(/1.10 times .* ns.txt has changed/);
  });

  test("two at once lose no row and make none twice", async () => {
    const place = await stored("--runs 1 --higher fps", build(100_000, "fps 9"));
    const into = (variants) =>
      promisify(execFile)(
        process.execPath,
        [join(ROOT, "dist/cli.cjs"), ..."capture --into 1 --runs 2 --budget 0 --higher fps".split(" ")].concat(
          variants.flatMap((name) => ["--variant", name]),
          ["--", "./{variant}"],
        ),
        { cwd: place.root, env: { ...process.env, TMPDIR: place.root } },
      );
    await Promise.all([into(["a"]), into(["a", "b"])]);
    const rows = place.read(`${DATA}/end-to-end.csv`).match(/^[ab],,\d/gm);
    expect(rows.sort()).toEqual(["a,,1", "a,,2", "b,,1", "b,,2"]);
  });
});
