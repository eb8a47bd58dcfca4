import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { built, cli, fixture, folder, rawPage, shipped } from "../helpers.js";
import { traceOf } from "./program.js";

const loading =
  (us, kernelUs = 1000) =>
  (p) => [p.host(us, "app.py(3): decode"), p.kernel(kernelUs)];
const runs = (name, make) => Object.fromEntries([1, 2, 3].map((run) => [`${name}${run}.json`, make(run)]));
const withoutSources = (page) => page.replace(/## Sources.*?## Findings/s, "");

describe("new", () => {
  const secretive = traceOf((p) => [p.host(3000, "/home/ada/work/app.py(3): decode"), p.kernels(40, 20)], {
    steps: 400,
    before: (p) => p.span("user_annotation", "fetch https://ada:secret@gpu17/weights", () => p.host(5)),
    header: { host_name: "gpu17", traceName: "/home/ada/t.json" },
  });

  test.each([
    ["gpu17_4242.1700000000123.pt.trace.json", secretive],
    ["t.sqlite.gz", readFileSync(fixture("timeline/decode.sqlite.gz"))],
  ])("stores %s small and clean, and it gives the same page", async (name, content) => {
    const place = folder({ "ncu-digest.yaml": "", [name]: content });
    expect(await place.run("new", "Steps", name)).toMatchObject({ code: 0 });
    const file = readdirSync(place.path("data/0001-steps")).find((one) => one.endsWith(".trace.json.gz"));
    const stored = readFileSync(place.path(`data/0001-steps/${file}`));
    expect(stored.length).toBeLessThan(content.length / 5);
    expect(file + gunzipSync(stored) + place.read("data/0001-steps/run.yaml")).not.toMatch(/ada|gpu17|secret|someone/);
    const page = async (path) => withoutSources((await place.run("report", path)).out);
    expect(await page(`data/0001-steps/${file}`)).toBe(await page(name));
    expect(await built(place, "research/0001-steps.md")).toMatch(/!\[What the host and the GPU do.*step\.svg\)/);
  });
});

test.each([
  ["", ["loading.json"]],
  ["variants: [old, new]", ["old.json", "new-run1.json"]],
])("a data folder finds traces under their own names: %s", async (more, names) => {
  const place = folder({
    "data/0001-steps/run.yaml": `title: Steps\ndate: 2027-01-01\n${more}\n`,
    "data/0001-steps/config.json": '{"batch": 32}',
    ...Object.fromEntries(names.map((name, at) => [`data/0001-steps/${name}`, traceOf(loading(3000 + at))])),
  });
  const page = await built(place, "research/0001-steps.md");
  for (const name of names) expect(page).toContain(name);
});

test("a trace and counters give one list, ranked by the time saved in a step", async () => {
  const counters = rawPage([
    {
      name: "scale",
      grid: "(4096, 1, 1)",
      ns: 1.1e6,
      compute: 10,
      memory: 85,
      dram: 30,
      l1: 85,
      sectors: 8e6,
      neededSectors: 1e6,
    },
  ]);
  const ranked = async (hostUs) => {
    const step = (p) => [p.kernel(1000), p.wait(), p.host(hostUs)];
    const place = folder({ "t.json": traceOf(step), "full.csv": counters });
    const { timeline, kernels, launches } = await place.json("report", "full.csv", "t.json");
    expect([launches, kernels[0].operator, kernels[0].class]).toEqual([6, "aten::mul", "memory-bound"]);
    expect((await place.run("report", "full.csv", "t.json")).out).toMatch(
      /\n1\. \*\*.*of a step.*\n2\. \*\*.*of a step/,
    );
    return timeline.recommendations.map(({ id }) => id);
  };
  expect(await ranked(5000)).toEqual(["host-work", "uncoalesced"]);
  expect(await ranked(200)).toEqual(["uncoalesced", "host-work"]);
});

test.each([
  ["dgrad_engine<float, 512, 6, 5, 3, 3, 3, false>(int)", 1000, true],
  ["ampere_sgemm_128x64_nn", 1000, true],
  ["ampere_sgemm_128x64_nn", 40, false],
  ["ampere_sgemm_32x32_nn", 3, false],
])("a trace alone advises the tensor cores for %s at %d µs: %s", async (name, us, isAdvised) => {
  const step = (p) => [p.kernel(us, { name }), p.kernel(us < 10 ? 10 : 1000)];
  const deviceProperties = [{ id: 0, name: "NVIDIA A100", computeMajor: 8, computeMinor: 0, numSms: 108 }];
  const place = folder({ "t.json": traceOf(step, { header: { deviceProperties } }) });
  const { out } = await place.run("report", "t.json");
  expect(/\*\*Use the tensor cores for .* It takes 50\.0% of the kernel time/.test(out)).toBe(isAdvised);
  expect(out.includes("unused tensor cores")).toBe(us > 10);
});

test("a trace alone gives the command for the kernels that matter", async () => {
  const place = folder({
    "t.json": traceOf((p) => [p.kernel(1000, { name: "big(int)" }), p.kernel(5, { name: "tiny(int)" })]),
  });
  const { out } = await place.run("report", "t.json");
  expect(out).toContain("--kernel-name 'regex:^(big)$'");
  expect(out).not.toContain("## Recommendations");
});

test("counters alone suggest a trace only for many tiny launches", async () => {
  const suggests = async (ns) =>
    (await folder({ "k.csv": rawPage(Array(200).fill({ ns })) }).run("report", "k.csv")).out.includes("Record a trace");
  expect([await suggests(3000), await suggests(50_000)]).toEqual([true, false]);
});

test("the ranks of one job are one run, with a row for each", async () => {
  const rank = (number) => traceOf(loading(3000 + 500 * number), { header: { distributedInfo: { rank: number } } });
  const place = folder({ "0.json": rank(0), "1.json": rank(1) });
  expect((await place.json("report", "1.json", "0.json")).runs).toBe(1);
  expect((await place.run("report", "1.json", "0.json")).out).toMatch(
    /\| 0 \| 0: NVIDIA H100 .*\n\| 1 \| 0: NVIDIA H100/,
  );
});

describe("two sets of traces", () => {
  const sides = ["--baseline", "a1.json", "a2.json", "a3.json", "--candidate", "b1.json", "b2.json", "b3.json"];
  const before = runs("a", (run) => traceOf(loading(3000 + run, 1000 + run)));

  test("compare by step time, and say where it went", async () => {
    const place = folder({ ...before, ...runs("b", (run) => traceOf(loading(50, 1004 - run))) });
    const { out } = await place.run("compare", ...sides);
    expect(out).toMatch(/\*\*3\.0× faster\*\* in step time/);
    expect(out).toMatch(/idle time fell by 2\.0\d ms/);
  });

  test("give way in the headline to a figure that was measured without the profiler", async () => {
    const { out } = await cli(["compare", shipped("0013-gradient-norm-without-waiting")]);
    expect(out).toContain("**Verdict**: after is **11.5% faster** in unprofiled step");
  });

  test("compare by step time with one trace a side", async () => {
    const place = folder({ ...before, "b1.json": traceOf(loading(50)) });
    const { out } = await place.run("compare", "--baseline", "a1.json", "--candidate", "b1.json");
    expect(out).toMatch(/faster\*\* in step time \(from single runs\)/);
  });

  test("are faster where work moves to the GPU, although the kernels take longer", async () => {
    const place = folder({ ...before, ...runs("b", (run) => traceOf(loading(50, 1500 + run))) });
    expect((await place.json("compare", ...sides)).candidates[0].verdict).toBe("faster");
  });

  test("get no verdict if only one has Python's stacks", async () => {
    const place = folder({ ...before, ...runs("b", (run) => traceOf((p) => [p.host(2000), p.kernel(1004 - run)])) });
    expect((await place.json("compare", ...sides)).candidates[0].verdict).not.toBe("faster");
    expect((await place.run("compare", ...sides)).out).not.toContain("fell by");
  });
});

test("step time and idle share can be cited, and have a history", async () => {
  const digest = (number, us) => ({
    [`data/000${number}-steps/run.yaml`]: `title: Steps\ndate: 2027-01-0${number}\n`,
    [`data/000${number}-steps/t.trace.json`]: traceOf(loading(us)),
    [`data/000${number}-steps/notes.md`]: "## Question\n\nCited: {{step.time}}, {{step.idleShare}}.\n",
  });
  const place = folder({ ...digest(1, 3987), ...digest(2, 1987) });
  expect(await built(place, "research/0001-steps.md")).toMatch(/Cited: 4\.\d\d ms, 75\.\d%\./);
  expect((await place.json("history", "step time")).figures[0].points).toHaveLength(2);
  expect((await place.json("history", "idle share")).figures[0].points).toHaveLength(2);
});
