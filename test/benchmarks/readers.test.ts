import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { report } from "../../src/index.js";
import { experiment } from "../compare/experiments.js";
import { built, fixture, folder } from "../helpers.js";
import { around, google, hyperfine, nvbench } from "./files.js";

const [GOOGLE, PYTEST] = ["google", "pytest"].map((tool) => fixture(`benchmarks/${tool}.json.gz`));
const json = (text) => folder({ "a.json": text }).json("report", "a.json");
const page = async (text) => (await folder({ "a.json": text }).run("report", "a.json")).out;
const times = ({ speeds }) =>
  Object.fromEntries(speeds.map(({ name, spread }) => [name, spread && Math.round(spread.mean)]));
const compared = (baseline, candidate, ...more) => {
  const side = (name, texts) => texts.map((text, at) => [`${name}${at}.json`, text]);
  const place = folder(Object.fromEntries([...side("a", baseline), ...side("b", candidate)]));
  return place.run("compare", "--baseline", "a*.json", "--candidate", "b*.json", ...more);
};

describe("Google Benchmark", () => {
  test("repetitions are the samples of one run, and statistics, fits and NaN are passed over", async () => {
    const { data } = await report(GOOGLE);
    expect(times(data)).toEqual({ "BM_copy/4096": 144, "BM_copy/65536": 2248, BM_broken: null });
    expect(data.speeds[0]).toMatchObject({
      spread: { runs: 1 },
      benchmark: { samples: { statistic: "median", count: 3 } },
    });
    expect(data.speeds[2].benchmark.problem).toEqual({ kind: "failed", reason: "no device" });
  });

  test("rates are per second of the time shown, and counters are listed", async () => {
    const row = { real_time: 1000, cpu_time: 10, bytes_per_second: 1e11, flops: 2.5e9 };
    const text = await page(google(["k", "k/manual_time"].map((name) => ({ name, ...row }))));
    expect(text).toContain("| `k` | **1.00 µs** | 1 | mean | 1.00 GB/s | flops 2.50 G |");
    expect(text).toContain("| `k/manual_time` | **1.00 µs** | 1 | mean | 100.0 GB/s |");
  });

  test("a suite leads with its largest change, counts the rest and names what it lost", async () => {
    const suite = (all) => [google(Object.entries(all).map(([name, real_time]) => ({ name, real_time })))];
    const { out } = await compared(
      suite({ a: 10, "b/8/min_time:0.500": 10, c: 10, d: 10 }),
      suite({ a: 30, "b/8/repeats:5": 90, c: 10 }),
    );
    expect(out).toContain("candidate is **9.0× slower** in b/8");
    expect(out).toContain("| `a` | 10 ns | 30 ns (**3.0× slower**) |");
    expect(out).toContain("**The 3 benchmarks** of candidate: 2 slower and 1 inconclusive.");
    expect(out).toContain("**Missing**, though the baseline has a time: `d` of candidate.");
  });

  test("an old file marks statistics by name alone, and may hold nothing else", async () => {
    const rows = Object.entries({ k_mean: 9, k_median: 7, k_stddev: 1, running_mean: 3 });
    const found = await json(google(rows.map(([name, real_time]) => ({ name, real_time, time_unit: "ms" }))));
    expect(times(found)).toEqual({ k: 7e6, running_mean: 3e6 });
  });

  test("repetitions give no verdict, and files do", async () => {
    const file = (...all) => google(all.map((real_time) => ({ name: "k", real_time, time_unit: "us" })));
    expect((await compared([file(...around(100))], [file(...around(80))])).out).toContain("**inconclusive**");
    const [before, after] = [100, 80].map((us) => around(us).map((one) => file(one)));
    expect((await compared(before, after)).out).toContain("**20.0% faster**");
  });

  test("a new benchmark passes a gate, and one that now fails does not", async () => {
    const files = (...more) => around(100).map((real_time) => google([{ name: "k", real_time }, ...more]));
    const [fine, broken] = [
      { name: "j", real_time: 5 },
      { name: "j", real_time: 1, error_occurred: true },
    ];
    expect((await compared(files(), files(fine), "--fail-on", "slower")).code).toBe(0);
    expect((await compared(files(fine), files(broken), "--fail-on", "slower")).code).toBe(1);
  });
});

test("pytest-benchmark gives a median with its count and range, and a copy is no second run", async () => {
  const { out } = await folder({ "copy.json": gunzipSync(readFileSync(PYTEST)) }).run("report", PYTEST, "copy.json");
  expect(out).toContain("| `test_sort[1000]` | **3.15 µs** | 3.15 µs to 3.83 µs | 1 | median of 5 |");
});

test("a test's name does not depend on which others ran", async () => {
  const file = (...owners) =>
    JSON.stringify({
      machine_info: {},
      benchmarks: owners.map((owner) => ({ name: "t", fullname: `a.py::${owner}::t`, stats: { median: 1 } })),
    });
  expect(times(await json(file("B")))).toEqual({ "B::t": 1e9 });
  expect(Object.keys(times(await json(file("A", "B"))))).toEqual(["A::t", "B::t"]);
});

describe("hyperfine", () => {
  test("a scan's commands are ranked at each size, and not across sizes", async () => {
    const results = [1000, 8000].flatMap((n) =>
      Object.entries({ old: 3, new: 1 }).map(([name, each]) => ({
        command: `./${name} ${n}`,
        times: around((each * n) / 1e4),
        parameters: { n: String(n) },
      })),
    );
    const text = JSON.stringify({ results });
    expect((await json(text)).sweeps.map(({ workload, best }) => [workload, best.command])).toEqual([
      ["n=1000", "./new …"],
      ["n=8000", "./new …"],
    ]);
    expect(await page(text)).not.toContain("24.0×");
  });

  test("a command that is lost in the shell's start-up has no time", async () => {
    expect(await page(hyperfine({ true: [0, 0, 0, 0.001] }, { mean: 0.00025 }))).toContain(
      "**Untimed**: `true` has no time (in 3 of its 4 runs it was too short",
    );
  });

  test("each time is a run, and the commands are ranked", async () => {
    const text = await page(hyperfine({ "/home/ada/slow": around(0.3), fast: [...around(0.1), 0.9] }));
    expect(text).toContain("`fast` is **3.0× faster** than `~/slow`");
    expect(text).toContain("was 900.0 ms in 1 of its 6 runs");
  });

  test("a command that failed is not the fastest", async () => {
    const text = await page(hyperfine({ gone: around(0.001) }, { exit_codes: [0, 127, 0, 0, 0] }));
    expect(text).toContain("**Failed**: `gone` has no time (1 of its 5 runs ended with exit code 127)");
  });

  test("without its times, it is one run", async () => {
    const text = await page(hyperfine({ app: undefined }, { median: 2, mean: 3, min: 1, max: 7 }));
    expect(text).toContain("| `app` | **2.00 s** | 1.00 s to 7.00 s | 1 | median |");
  });

  test("two lone commands are compared, whatever they are called", async () => {
    const { out } = await compared([hyperfine({ "./old": around(2) })], [hyperfine({ "./new": around(3) })]);
    expect(out).toContain("**50.0% slower** in wall time");
  });

  test("commands that are named after the variants share a file", async () => {
    const files = { "both.json": hyperfine({ old: around(3), new: around(1) }) };
    expect(await built(experiment("variants: [old, new]\ncaptures: both.json\n", files))).toContain(
      "new is **3.0× faster**",
    );
  });
});

describe("nvbench", () => {
  test("its axes are a sweep for each GPU and amount of work, and a skipped state is not ranked", async () => {
    const states = [0, 1].flatMap((device) =>
      [1000, 8000].flatMap((Bodies) => [
        { device, Bodies, Lanes: 32, items: Bodies, seconds: Bodies * (device ? 1e-6 : 9e-6) },
        { device, Bodies, Lanes: 64, items: Bodies, seconds: Bodies * 3e-6 },
        { device, Bodies, Lanes: 128, skip: "Too many" },
      ]),
    );
    const { sweeps } = await json(nvbench("step", states, ["A", "B"]));
    expect(sweeps.map(({ workload, best }) => `${workload}: ${best.Lanes}`)).toEqual([
      "A Bodies=1000: 64",
      "A Bodies=8000: 64",
      "B Bodies=1000: 32",
      "B Bodies=8000: 32",
    ]);
    expect(sweeps[0].points.map(({ standing }) => standing)).toEqual(["best", "slower", "skipped"]);
  });

  test.each([
    ["Wait", [0, 1, 2, 4]],
    ["T", ["I8", "F32", "F64"]],
  ])("no value of %s is the best", async (axis, values) => {
    const { sweeps } = await json(
      nvbench(
        "k",
        values.map((value, at) => ({ [axis]: value, seconds: 2 ** at })),
      ),
    );
    expect(sweeps.filter(({ best }) => best)).toEqual([]);
  });

  test("the form of 2021 is read", async () => {
    const summaries = { "Average GPU Time (Cold)": { value: { type: "float64", value: "0.002" } } };
    const states = { "Device=0 N=4": { device: 0, axis_values: { N: { type: "int64", value: "4" } }, summaries } };
    const text = JSON.stringify({
      devices: [{ id: 0, name: "A", number_of_sms: 8 }],
      benchmarks: [{ name: "k", states }],
    });
    expect(times(await json(text))).toEqual({ "k N=4": 2e6 });
  });

  test("the GPUs of two machines pair in order", async () => {
    const on = (gpu, seconds) => [
      nvbench(
        "k",
        [0, 1].map((device) => ({ device, seconds })),
        [gpu, gpu],
      ),
    ];
    expect((await compared(on("A", 0.003), on("B", 0.001))).out).toContain(
      "| `k on GPU 1` | 3.00 ms | 1.00 ms (**3.0×",
    );
  });

  test("two GPUs are compared, and each is named", async () => {
    const on = (gpu, seconds) => [nvbench("k", [{ seconds }], [gpu])];
    const { out } = await compared(on("A", 0.003), on("B", 0.001));
    expect(out).toMatch(/3\.0× faster[\s\S]*Hardware of baseline\*\*: A\n- \*\*Hardware of candidate\*\*: B/);
  });
});

test.each([
  [google([{ name: "k", real_time: 1 }]).slice(0, -9), "cut off"],
  [google([]), "has no results"],
  [google([{ name: "k", real_time: 1, time_unit: "days" }]), 'time_unit "days"'],
])("a bad file is refused with its cause", async (text, reason) => {
  const { code, err } = await folder({ "a.json": text }).run("report", "a.json");
  expect([code, err]).toEqual([2, expect.stringMatching(`a.json.*${reason}`)]);
});

test("a data folder takes benchmark files by their content, and leaves other JSON alone", async () => {
  const files = { "b.json.gz": readFileSync(GOOGLE), "config.json": '{"benchmarks": ["copy"], "min_samples": 5}' };
  expect(await built(experiment("", files, { "notes.md": "It takes {{BM_copy_65536.time}}.\n" }))).toContain(
    "It takes 2.25 µs.",
  );
});

test("`new` stores the same figures without hosts, homes and secrets", async () => {
  const place = folder({
    "build-17.json": gunzipSync(readFileSync(PYTEST)),
    "nv.json": nvbench("k", [{ seconds: 1 }]),
  });
  const given = [GOOGLE, "build-17.json", "nv.json"];
  expect((await place.run("new", "Blur", ...given)).code).toBe(0);
  const stored = readdirSync(place.path("data/0001-blur")).map((name) => {
    const bytes = readFileSync(place.path(`data/0001-blur/${name}`));
    return name + (name.endsWith(".gz") ? gunzipSync(bytes) : bytes);
  });
  expect(stored.join()).not.toMatch(/build-17|\bada\b|hunter2/);
  expect(times(await place.json("report", "data/0001-blur"))).toEqual(times(await place.json("report", ...given)));
});

test("where nothing pairs, the page says that there is no verdict", async () => {
  const { out } = await compared([google([{ name: "a", real_time: 1 }])], [google([{ name: "b", real_time: 1 }])]);
  expect(out).toContain("- **Verdict**: none, since no candidate has a figure that the baseline has\n");
});
