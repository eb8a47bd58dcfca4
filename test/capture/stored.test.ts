import { readdirSync, writeFileSync } from "node:fs";
import { delimiter } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { built, fixture, folder, RUN_YAML, rawPage, withPrograms } from "../helpers.js";

beforeEach(() => void vi.stubEnv("PATH", fixture("capture/bin") + delimiter + process.env.PATH));
afterEach(() => void vi.unstubAllEnvs());

const SIDES = ["--variant", "baseline", "--variant", "tiled"];
const DATA = "data/0001-x";
const callsIn = (place) => (place.has("calls.log") ? place.read("calls.log").trim().split("\n") : []);

/** A digest in which `fast` won, on two workloads, and a GPU on which each run now takes `ns`. */
function withStoredRuns(now = {}, yaml = "") {
  const run = (ns, pid, more = {}) => rawPage([{ ns, registers: 32, gpu: "NVIDIA H200", ...more }], pid);
  const place = folder({
    [`${DATA}/run.yaml`]: `${RUN_YAML}variants: [baseline, fast]\nworkloads: [sd, hd]\nprofiler: {cacheControl: none}\nreproducer: ./evil\n${yaml}`,
    "now.csv": run(100_000, "{pid}", now),
  });
  for (const [variant, ns] of Object.entries({ baseline: 200_000, fast: 100_000 }))
    for (const workload of ["sd", "hd"])
      for (const at of [1, 2, 3, 4, 5])
        place.write({ [`${DATA}/${variant}-${workload}-run${at}.csv`]: run(ns + 100 * at, at) });
  vi.stubEnv("REPLAY", "now.csv");
  return place;
}

describe("capture --against", () => {
  const gate = (place, digest = "1", ...more) =>
    place.run(
      "capture",
      "--against",
      digest,
      "--runs",
      "3",
      "--fail-on",
      "slower",
      "--workload",
      "hd=1920",
      ...more,
      "--",
      "./app",
      "{workload}",
    );

  test.each([
    ["1", "", 104_000, 0],
    ["1", "", 110_000, 1],
    ["1:baseline", "", 150_000, 0],
    ["1", "status: Rejected", 150_000, 0],
  ])("%s with %j and a run of %d ns exits with %d", async (digest, yaml, ns, code) => {
    const place = withStoredRuns({ ns }, yaml);
    expect(await gate(place, digest)).toMatchObject({ code, out: expect.stringContaining("**Verdict**: new is") });
    expect(readdirSync(place.path("data"))).toEqual(["0001-x"]);
    expect(callsIn(place).every((call) => /--cache-control none .* \.\/app 1920$/.test(call))).toBe(true);
  });

  test("a slower clock passes, and more cycles do not", async () => {
    const run = (ns, cycles, pid) =>
      rawPage([{ ns, bytes: cycles }], pid)
        .replace("dram__bytes.sum", "gpc__cycles_elapsed.max")
        .replace('"byte"', '"cycle"');
    const place = withStoredRuns();
    for (const at of [1, 2, 3, 4, 5])
      place.write({ [`${DATA}/fast-hd-run${at}.csv`]: run(100_000 + 100 * at, 190_000, at) });
    expect((await gate(place.write({ "now.csv": run(109_000, 190_000, "{pid}") }))).code).toBe(0);
    expect((await gate(place.write({ "now.csv": run(109_000, 207_000, "{pid}") }))).code).toBe(1);
  });

  test("checks a stored score, and saves a digest that gives the same verdict", async () => {
    const place = withStoredRuns(
      {},
      "correctness: {name: score, absolute: 0.1, values: {baseline: {sd: 2, hd: 2}, fast: {sd: 2, hd: 2}}}",
    );
    const { code, err } = await gate(withPrograms(place), "1", "--score", "score", "--title", "Y");
    expect([code, err]).toEqual([1, expect.stringContaining("a result is incorrect")]);
    expect(await built(place, "research/0002-y.md")).toMatch(
      /\*\*Incorrect\*\*: score of new.* is 55.005301, where fast-0001 has 2/,
    );
  });

  test.each([
    [["--", "./app"], /runs only what you type.*--workload 'sd=…' --workload 'hd=…'/],
    [[], /name the new build after --[\s\S]*\.\/evil/],
    [["--workload", "uhd", "--", "./app"], /no workload "uhd"/],
    [["--workload", "hd", "--cache-control", "all", "--", "./app"], /made with --cache-control none/],
    [["--workload", "hd", "--higher", "fps", "--", "./app"], /no end-to-end figure "fps"/],
  ])("%j is refused before anything runs", async (args, message) => {
    const place = withStoredRuns();
    expect(await place.run("capture", "--against", "1", ...args)).toMatchObject({
      code: 2,
      err: expect.stringMatching(message),
    });
    expect(callsIn(place)).toEqual([]);
  });

  test("locks the clocks only if that is typed, whatever the digest says", async () => {
    const place = withStoredRuns();
    place.write({
      [`${DATA}/run.yaml`]: place.read(`${DATA}/run.yaml`).replace("cacheControl: none", "clockControl: base"),
    });
    expect(await gate(place)).toMatchObject({ code: 2, err: expect.stringContaining("add --clock-control base") });
    expect(callsIn(place)).toEqual([]);
    expect((await gate(place, "1", "--clock-control", "base")).code).toBe(0);
  });

  test("another GPU is refused on the driver's word, or else after one run", async () => {
    const place = withStoredRuns({ gpu: "NVIDIA A100" });
    writeFileSync(place.path("nvidia-smi"), "#!/bin/sh\nprintf '%s' \"$GPU\"\n", { mode: 0o755 });
    vi.stubEnv("PATH", place.root + delimiter + process.env.PATH);
    for (const [said, calls] of [
      ["NVIDIA A100", 0],
      ["", 1],
    ] as const) {
      vi.stubEnv("GPU", said);
      expect(await gate(place)).toMatchObject({
        code: 2,
        err: expect.stringContaining("NVIDIA H200; here NVIDIA A100"),
      });
      expect(callsIn(place)).toHaveLength(calls);
    }
  });
});

describe("capture --into", () => {
  test("finishes an interrupted capture, and keeps what people wrote", async () => {
    const place = withPrograms(folder());
    const rest = [...SIDES, "--higher", "fps", "--", "./{variant}"];
    vi.stubEnv("TROUBLE", "crash");
    vi.stubEnv("TROUBLE_AT", "3");
    expect((await place.run("capture", "--title", "X", ...rest)).err).toContain("--into 0001");
    const yaml = `# Mine\n${place.read(`${DATA}/run.yaml`)}adrs: [] # none yet\n`;
    const first = place
      .write({ [`${DATA}/run.yaml`]: yaml, [`${DATA}/notes.md`]: "Why?\n" })
      .read(`${DATA}/tiled-run1.csv`);
    vi.stubEnv("TROUBLE", undefined);
    expect(await place.run("capture", "--into", "1", ...rest)).toMatchObject({
      code: 0,
      err: expect.not.stringContaining("warning"),
    });
    expect(callsIn(place)).toHaveLength(3 + 10);
    expect(place.read(`${DATA}/run.yaml`)).toMatch(/^# Mine\n[\s\S]*adrs: \[\] # none yet\n/);
    expect([place.read(`${DATA}/notes.md`), place.read(`${DATA}/tiled-run1.csv`)]).toEqual(["Why?\n", first]);
    expect(
      place
        .read(`${DATA}/end-to-end.csv`)
        .match(/^tiled,,\d/gm)
        .join(" "),
    ).toBe("tiled,,1 tiled,,2 tiled,,3 tiled,,4 tiled,,5");
    expect(await built(place, "research/0001-x.md")).toMatch(
      /31.6% faster[\s\S]*5 runs.*counters from `tiled-full.csv.gz`/,
    );
    expect((await place.run("capture", "--into", "1", ...rest)).out).toContain("is complete");
  });

  test("is the command that a page with too few runs gives, and numbers its runs after a gap", async () => {
    const place = folder({
      "a.csv": rawPage([{ ns: 100_000 }], 1),
      "b.csv": rawPage([{ ns: 97_000 }], 2),
      "now.csv": rawPage([{ ns: 99_000 }], "{pid}"),
    });
    await place.run("new", "X", "--baseline", "a.csv", "--candidate", "b.csv");
    expect(await built(place, "research/0001-x.md")).toContain("`ncu-digest capture --into 0001 --runs 5`");
    vi.stubEnv("REPLAY", "now.csv");
    place.write({ [`${DATA}/baseline-run3.csv`]: "kept" });
    await place.run(
      "capture",
      "--into",
      "1",
      "--runs",
      "2",
      "--variant",
      "baseline",
      "--variant",
      "candidate",
      "--",
      "./{variant}",
    );
    expect([place.read(`${DATA}/baseline-run3.csv`), place.has(`${DATA}/baseline-run4.csv`)]).toEqual(["kept", true]);
    expect(await built(place, "research/0001-x.md")).toContain("`b.csv` and `candidate-run2.csv`");
  });

  test("finds a setting by its parameters", async () => {
    const place = withStoredRuns();
    const named = "{baseline: {parameters: {tile: 8}}, fast: {parameters: {tile: 16}}}";
    place.write({ [`${DATA}/run.yaml`]: place.read(`${DATA}/run.yaml`).replace("[baseline, fast]", named) });
    await place.run(
      "capture",
      "--into",
      "1",
      "--runs",
      "6",
      "--param",
      "tile=16",
      "--workload",
      "hd",
      "--",
      "./app",
      "{tile}",
    );
    expect(place.has(`${DATA}/fast-hd-run6.csv`)).toBe(true);
  });

  test("turns a profile's only pass into its counters", async () => {
    const place = folder();
    await place.run("capture", "--title", "X", "--all-counters", "--", "./app");
    await place.run("capture", "--into", "1", "--runs", "2", "--", "./app");
    expect(await built(place, "research/0001-x.md")).toContain(
      "`run1.csv` and `run2.csv`; counters from `full.csv.gz`",
    );
  });

  test.each([
    [{ gpu: "NVIDIA A100" }, [], /another GPU/],
    [{ registers: 40 }, [], /not a repeat of fast-hd-run1.csv: k has 40 registers/],
    [{}, ["--cache-control", "all"], /made with --cache-control none/],
    [{}, ["--variant", "fats"], /no variant "fats"/],
  ])("refuses %j %j and adds nothing", async (now, args, message) => {
    const place = withStoredRuns(now);
    const before = readdirSync(place.path(DATA));
    const result = await place.run(
      "capture",
      "--into",
      "1",
      "--runs",
      "6",
      "--variant",
      "fast",
      "--workload",
      "hd",
      ...args,
      "--",
      "./{variant}",
    );
    expect(result).toMatchObject({ code: 2, err: expect.stringMatching(message) });
    expect(readdirSync(place.path(DATA))).toEqual(before);
  });
});
