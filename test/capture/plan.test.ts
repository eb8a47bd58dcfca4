import { delimiter } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { namePattern } from "../../src/capture/plan/name-filter.js";
import { built, fixture } from "../helpers.js";
import { launching, looping, programs, useFilteringNcu } from "./filtering.js";

useFilteringNcu();

const SMALL = Array.from({ length: 60 }, (_, at) => `small${at}(float *)|8|2000`);
const SCALE = "void native::scale<4, float>(T2 *)";
const step = (ns) => launching(`gemm|90|${ns}`, "gemm|30|400000", `${SCALE}|9|300000`, ...SMALL);
const TRAINING = step(5_000_000) + step(900_000) + step(900_000);

describe("the plan", () => {
  test("takes one warm launch of each shape of the largest kernels, and the page has every launch's time", async () => {
    const place = programs({ app: TRAINING });
    const { code, err } = await place.capture("--title X -- ./app");
    expect([code, place.counted()]).toEqual([0, [["gemm|90|900000", "gemm|30|400000", `${SCALE}|9|300000`]]]);
    expect(err).toMatch(/expected to take about \d+ s:\n.*3 launches, covering 3 of 63 kernels, with 96% .*\n--budget/);
    expect(await built(place, "research/0001-x.md")).toContain("189 launches of 63 kernels");
  });

  test.each([
    ["--budget 4s", [2]],
    ["--budget 2", [1]],
    ["--budget 5m", [63]],
    ["--budget 0", []],
    ["--all-counters", [189]],
    ["--kernel-name regex:small1", [11]],
    ["-k regex:small1 --budget 4", [2]],
    ["--kernel-name-base function", [3]],
    ["--launch-count 7", [7]],
  ])("with %s counts %j launches", async (options, counts) => {
    const place = programs({ app: TRAINING });
    expect((await place.capture(`${options} -- ./app`)).code).toBe(0);
    expect(place.counted().map(({ length }) => length)).toEqual(counts);
    expect((await place.run("build")).code).toBe(0);
  });

  test.each([
    ["grow", (at) => at, 40],
    ["shrink", (at) => 41 - at, 39],
  ])("samples the large end of shapes that %s, and leaves the other kernels their share", async (_, size, largest) => {
    const sizes = Array.from({ length: 40 }, (_, at) => size(at + 1));
    const place = programs({ app: launching(...sizes.flatMap((n) => [`attend|${n}|${n * 9000}`, "gemm|9|50000"])) });
    const { err } = await place.capture("--title X -- ./app");
    const [others, sample] = place.counted();
    expect([others, sample.length]).toEqual([["gemm|9|50000"], 15]);
    expect(sample).toContain(`attend|${largest}|${largest * 9000}`);
    expect(err).toContain("15 launches of attend, whose 40 shapes are too many");
    expect(await built(place, "research/0001-x.md")).toContain("counters from `full.csv.gz` and `full2.csv.gz`");
  });

  test("takes a warm launch of each instantiation that the user's filter matches", async () => {
    const both = (ns) => [1, 2].map((n) => `void blur<${n}>(float *)|9|${ns}`);
    const place = programs({ app: launching(...both(9000), ...both(5000), "tone|9|5000") });
    await place.capture("--kernel-name regex:blur -- ./app");
    expect(place.counted()).toEqual([both(5000)]);
  });

  test("filters by names in the form that ncu prints them", async () => {
    const place = programs({ app: TRAINING });
    await place.capture("--print-kernel-base=mangled -- ./app");
    expect(place.passes().at(-1).args.join(" ")).toContain("--kernel-name-base mangled --kernel-name");
  });

  test("goes back for a large kernel that is launched once", async () => {
    const place = programs({ app: looping(2, "blur|9|500000") + launching("sum|1|200000") });
    await place.capture("--title X -- ./app");
    expect(place.counted()).toEqual([["blur|9|500000"], ["sum|1|200000"]]);
    expect(await built(place, "research/0001-x.md")).toContain("counters from `full.csv.gz` and `full2.csv.gz`");
  });

  test("--into finishes a capture that was cut off before it went back", async () => {
    const once = `${launching("sum|1|200000")}[ -z "$COUNTING" ] || { echo >>counts; [ $(wc -l <counts) != 2 ]; }`;
    const place = programs({ app: looping(2, "blur|9|500000") + once });
    expect((await place.capture("--title X -- ./app")).code).toBe(2);
    place.passes();
    await place.capture("--into 1 -- ./app");
    expect(place.counted()).toEqual([["sum|1|200000"]]);
  });

  test("stores a timeline where there is an nsys, and it decides no verdict", async () => {
    const nsys = `[ "$1" = profile ] || exit 0
      while [ "$1" != --output ]; do shift; done; cp '${fixture("timeline/decode.sqlite.gz")}' "$2"`;
    const place = programs({ a: looping(2, "blur|9|5000"), b: looping(2, "blur|9|5000"), nsys });
    vi.stubEnv("PATH", place.root + delimiter + process.env.PATH);
    await place.capture("--title X --budget 0 --variant a --variant b -- ./{variant}");
    expect(await built(place, "research/0001-x.md")).toMatch(/b is the \*\*same\*\*[\s\S]*steps from `b-timeline/);
    expect((await place.capture("--against 1 --fail-on inconclusive -- ./b")).code).toBe(0);
  });

  test("leaves out start-up, and kernels that wait for their peers", async () => {
    const loop = looping(4, "blur|9|500000", "tone|9|90000", "ncclDevKernel_AllReduce_Sum_f32_RING_LL(Args)|4|800000");
    const place = programs({ app: launching("fill_weights|9|900000") + loop });
    const { err } = await place.capture("-- ./app");
    expect(place.counted()).toEqual([["blur|9|500000", "tone|9|90000"]]);
    expect(err).toContain("leaves out kernels that run only at start-up and communication kernels");
  });

  test("--into with a larger budget counts only the kernels that had none", async () => {
    const place = programs({ app: TRAINING });
    await place.capture("--title X -- ./app");
    place.passes();
    expect((await place.capture("--into 1 --budget 5m -- ./app")).err).not.toContain("--budget allows");
    expect(place.counted()).toEqual([SMALL]);
    expect((await place.capture("--into 1 --budget 5m -- ./app")).out).toContain("is complete");
  });

  test("a sweep counts only the settings that its page explains", async () => {
    const place = programs({ app: looping(2, "blur|9|$((100000 + $1 * 5000))") });
    await place.capture("--runs 2 --param tile=1,2,3,4 -- ./app {tile}");
    const counted = place.passes().filter(({ isThorough }) => isThorough);
    expect(counted.map(({ program }) => program)).toEqual(["./app 1", "./app 4"]);
  });

  test.each([
    ["void blur<17, 0>(float *)", "void blur<(int)17, (bool)0>(float *)", true],
    ["void blur<17, 0>(float *)", "void blur<(int)17, (bool)1>(float *)", false],
    ["void at::<unnamed>::f<4>(T1)", "void at::native::<unnamed>::f<(int)4>(T1)", true],
    ["soft_cap", "soft_cap2", false],
  ])("the filter for %s, given %s, is %s", (printed, seen, matches) => {
    expect(new RegExp(namePattern(printed)).test(seen)).toBe(matches);
  });

  test("--warmup runs the program without the profiler first", async () => {
    const place = programs({ app: `echo >>runs\n${launching("blur|9|500")}` });
    await place.capture("--warmup 3 --budget 0 -- ./app");
    expect([place.read("runs").length, place.passes().length]).toEqual([4, 1]);
  });
});

describe("trouble", () => {
  test("a profiler that hangs is stopped, the times stay, and --into finishes", async () => {
    const place = programs({ app: `[ -n "$COUNTING" -a ! -e mended ] && exec sleep 8\n${looping(2, "blur|9|5000")}` });
    await place.capture("--title X --budget 0 -- ./app");
    expect(await place.capture("--into 1 --stall 1 -- ./app")).toMatchObject({
      code: 2,
      err: expect.stringMatching(
        /no progress for \d+ s.*replaying blur.*NCCL.*--kernel-name .regex:\^\(\?!blur.*--stall/,
      ),
    });
    expect(await built(place, "research/0001-x.md")).toContain("2 launches");
    place.write({ mended: "" });
    expect([(await place.capture("--into 1 -- ./app")).code, place.has("data/0001-x/full.csv.gz")]).toEqual([0, true]);
  });

  test.each([
    ["exits with 3", "exit 3"],
    ["writes only a .qdstrm", "echo 'Importer error status: unknown'"],
    ["writes a broken report", 'while [ "$1" != --output ]; do shift; done; echo x >"$2"'],
  ])("an nsys that %s fails no capture", async (_, body) => {
    const place = programs({ app: looping(2, "blur|9|5000"), nsys: `[ "$1" = --version ] && exit 3\n${body}` });
    vi.stubEnv("PATH", place.root + delimiter + process.env.PATH);
    const result = await place.capture("--title X -- ./app");
    expect(result).toMatchObject({ code: 0, err: expect.stringContaining("there is no timeline") });
    expect(await built(place, "research/0001-x.md")).toContain("counters from `full.csv.gz`");
  });

  test("a missing driver is named, and ends a sweep at once", async () => {
    vi.stubEnv(
      "SAYS",
      "==ERROR== Nsight Compute failed to connect to the CUDA driver (stub libcuda.so[.1] on path?).\n",
    );
    const place = programs({ app: "exit 1" });
    const result = await place.capture("--param tile=1,2,3 -- ./app {tile}");
    expect(result).toMatchObject({ code: 2, err: expect.stringContaining("there is no usable NVIDIA driver") });
    expect(place.passes()).toHaveLength(1);
  });
});
