import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { delimiter, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { figurePicker, printedFigure } from "../../src/capture/printed-figures.js";
import { reproducer } from "../../src/capture/reproducer.js";
import { built, cli, fixture, folder, ROOT, withPrograms } from "../helpers.js";

beforeEach(() => void vi.stubEnv("PATH", fixture("capture/bin") + delimiter + process.env.PATH));
afterEach(() => void vi.unstubAllEnvs());

const AB = ["capture", "--title", "Tiled", "--variant", "baseline", "--variant", "tiled"];
const DATA = "data/0001-tiled";

describe("capture", () => {
  test("init, capture and build give a verdict with no editing", async () => {
    const place = withPrograms(folder());
    for (const args of [["init"], ["add", "."], ["commit", "-m", "programs"]]) place.git(...args);
    await place.run("init");
    const { code, err } = await place.run(
      ...AB,
      "--higher",
      "fps",
      "--score",
      "score",
      "-k",
      "regex:.",
      "--",
      "./{variant}",
      join(homedir(), "in.raw"),
    );
    expect([code, err]).toEqual([0, expect.not.stringMatching(/warning|error/)]);
    expect(await built(place, "research/0001-tiled.md")).toMatch(
      /\| tiled \| −31.6%, faster \| fps \+60.\d%, faster \| score passes \| \*\*faster\*\* \|[\s\S]*Cause: divergence/,
    );

    const calls = place.read("calls.log").trim().split("\n");
    expect(
      calls.map((call) => /\.\/(\w)/.exec(call)[1][call.includes("--section") ? "toUpperCase" : "trim"]()).join(""),
    ).toBe("bttbbttbbtTB");
    expect(calls.every((call) => call.includes("--clock-control none"))).toBe(true);
    expect(calls.every((call) => /-k regex:\.|--section.*--kernel-name regex:/.test(call))).toBe(true);
    expect(place.read(`${DATA}/run.yaml`)).toMatch(
      /commit: "?\w{12}"?\ndirty: false[\s\S]*gpu: NVIDIA H200[\s\S]*version: 2025.3.1.0/,
    );
    const written = readdirSync(place.path(DATA))
      .map((name) => (name.endsWith(".gz") ? gunzipSync : String)(readFileSync(place.path(`${DATA}/${name}`))))
      .join();
    expect(written).not.toMatch(new RegExp(`127.0.0.1|/home/|Host Name|${homedir()}/`));
    expect(readFileSync(place.path(`${DATA}/tiled-full.csv.gz`)).length).toBeLessThan(30_000);
  });

  test("one program is timed and then counted, under the next free number", async () => {
    const place = withPrograms(folder({ "research/0041-old.md": "# Research-0041: Old\n" }));
    const { err } = await cli(["capture", "--", "./app"], { cwd: place.root, interactive: true });
    expect(err).toContain("[2/2] counters, about");
    expect(await built(place, "research/0042-profile-of-app.md")).toContain("21 launches of 7 kernels");
    expect((await place.run("capture", "--number", "0041", "--", "./app")).err).toContain("number 0041 is taken");
  });

  test("--dry-run needs neither ncu nor a project, and uses no shell", async () => {
    vi.stubEnv("PATH", "");
    const place = folder();
    const { out } = await place.run(
      "capture",
      "--dry-run",
      "--runs",
      "2",
      "--set",
      "full",
      "--workload",
      "hd=1920 'a b'",
      "--",
      "./app",
      "{workload}",
      "$(x)",
      "--help",
    );
    const lines = out.trim().split("\n");
    expect(lines.map((line) => line.includes("--set full"))).toEqual([false, false, true]);
    expect(lines.every((line) => line.endsWith("./app 1920 'a b' '$(x)' --help"))).toBe(true);
    expect(readdirSync(place.root)).toEqual([]);
    expect((await place.run("capture", "--", "./app")).err).toContain("ncu was not found");
  });

  test.each([
    ["permission", /no permission to read the GPU's performance counters/],
    ["no-kernels", /no kernels were profiled/],
    ["crash", /exited with 11: .\/app[\s\S]*last words/],
  ])("%s gets a clear message and leaves nothing", async (trouble, message) => {
    vi.stubEnv("TROUBLE", trouble);
    const place = folder();
    expect(await place.run("capture", "--", "./app")).toMatchObject({ code: 2, err: expect.stringMatching(message) });
    expect(readdirSync(place.path("data"))).toEqual([]);
  });

  test.each([
    ["crash", 2],
    ["SIGINT", 130],
    ["SIGHUP", 130],
  ])("after a %s, the finished runs still build", async (trouble, code) => {
    const place = folder();
    const { status, stderr } = spawnSync(process.execPath, [join(ROOT, "dist/cli.cjs"), ...AB, "--", "./{variant}"], {
      cwd: place.root,
      encoding: "utf8",
      env: { ...process.env, TROUBLE: trouble, TROUBLE_AT: "7" },
    });
    expect([status, stderr]).toEqual([code, expect.stringContaining("Stopped after 6 of 12 steps")]);
    expect(await built(place, "research/0001-tiled.md")).toContain("from 3 runs of baseline and 3 of tiled");
  });

  test.each([
    [[...AB, "--", "./app"], /every variant would run the same command/],
    [["capture", "./app"], /after --/],
    [["capture", "-o", "x", "--", "./app"], /-o cannot be passed to ncu/],
    [["capture", "--variant", "../x", "--", "{variant}"], /give a name/],
    [[...AB, "--higher", "speed", "--", "./{variant}"], /"speed" is not in the program's output/],
  ])("%j is refused", async (args, message) => {
    expect(await withPrograms(folder()).run(...args)).toMatchObject({ code: 2, err: expect.stringMatching(message) });
  });

  test("figures are picked out of the output, and never guessed", () => {
    const pick = (typed, output) => figurePicker([printedFigure(typed, "higher")])(output)[0];
    expect([pick("fps", "fps=1\nFPS: 2.5"), pick("fps", "ran at 60 fps."), pick("ms=took (\\S+)", "took 1e3")]).toEqual(
      ["2.5", "60", "1e3"],
    );
    for (const output of ["120 fps 8 ms", "120 fps = 8 ms", "120 fps: 8 dropped"])
      expect(() => pick("fps", output)).toThrow(/stands between 120 and 8/);
  });

  test("a time is brought to its first unit, no other unit may change, and a score may be NaN", () => {
    const pick = figurePicker([printedFigure("time", "lower"), printedFigure("score", "score")]);
    expect(pick("time: 950 ms, score -nan")).toEqual(["950", "nan"]);
    expect(pick("time: 1.9 s, score 1")).toEqual(["1900", "1"]);
    expect(() => pick("time: 7 ticks, score 1")).toThrow(/in "ms" by one run and in "ticks" by another/);
  });

  test.each([
    ["score", "err", "relu: err=37.5\ngelu: err=0", /as "relu: err=37.5" and as "gelu: err=0"/],
    ["score", "err", "case 1: err=37.5\ncase 2: err=0", /Print only the worst/],
    ["lower", "time", "GPU time: 2 ms\nCPU time: 950 ms", /Print only the total/],
    ["higher", "GFLOPS", "N=1024: 5000 GFLOPS\nN=2048: 9000 GFLOPS", /as "N=1024: 5000 GFLOPS"/],
    ["higher", "fps", "GPU 0: 500 fps\nGPU 1: 100 fps", /Print only the total/],
    ["lower", "time", "kernel time: 5.0 ms\ntotal init time: 900 ms", /Print only the total/],
    ["higher", "fps", "GPU 0: 500 fps\nGPU 1: 100 fps\nTotal over 20 frames: 600 fps", "600"],
    ["higher", "it/s", " 10%|#  | 1/10 [00:01<00:09, 8.5it/s]\r100%|###| 10/10 [00:01<00:00, 9.5it/s]", "9.5"],
    ["higher", "fps", "frame 200 fps=110.5\nframe 400 \x1b[32mfps=\x1b[0m120.5", "120.5"],
    ["score", "err", "relu: err=0\ngelu: err=0", "0"],
    ["score", "loss", "epoch 1 loss 2.3\nfinal loss 0.1", "0.1"],
    ["score", "loss=loss (\\S+)", "epoch 1 loss 2.3\nepoch 2 loss 0.1", "0.1"],
    ["lower", "time", "frame 1: time 9\nframe 2: time 5", "5"],
  ])("--%s %s in %j, which prints it twice, gives %s", (role, typed, output, expected) => {
    const pick = () => figurePicker([printedFigure(typed, role)])(output)[0];
    if (expected instanceof RegExp) expect(pick).toThrow(expected);
    else expect(pick()).toBe(expected);
  });

  test.each([
    ["ms", "latency 12.5 +/- 0.9 ms", "latency 25.0 +/- 0.3 ms", "25.0"],
    ["ms", "12.5 ms ± 0.9 ms", "25.0 ms ± 0.3 ms", "25.0"],
    ["time", "time: 900.0 ± 3.0 us", "time: 1.8 ± 0.1 ms", "1800"],
    ["time=time: (\\S+)", "time: 900.0 ± 3.0 us", "time: 1.8 ± 0.1 ms", "1800"],
    ["cost", "cost: 950 cycles", "cost: 1.2k cycles", "1.2e3"],
    ["time", "Time (ms): 900", "Time (s): 1.8", "1800"],
  ])("--lower %s after %j reads %j as %s", (typed, first, second, expected) => {
    const pick = figurePicker([printedFigure(typed, "lower")]);
    expect([first, second].flatMap(pick)[1]).toBe(expected);
  });

  test.each(["elapsed: 1:05.20", "0:05.20 elapsed", "elapsed: 2 min 5 s"])("%j is refused", (output) => {
    expect(() => figurePicker([printedFigure("elapsed", "lower")])(output)).toThrow(/in parts/);
  });

  test("the reproducer names no other user, host or secret", () => {
    expect(reproducer(["env", "HF_TOKEN=abc", "./app", "/home/ada/x.raw", hostname()])).toBe(
      "env 'HF_TOKEN=…' ./app '~/x.raw' '(host)'",
    );
  });

  test("the reproducer has no home folder, and still runs", () => {
    const line = reproducer(["printf", "%s,", join(homedir(), "a b"), `x=${homedir()}/c`]);
    expect(line).not.toContain(homedir());
    expect(spawnSync("sh", ["-c", line], { encoding: "utf8" }).stdout).toBe(`${homedir()}/a b,x=${homedir()}/c,`);
  });
});
