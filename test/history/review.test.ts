import { describe, expect, test } from "vitest";
import { built, rawPage } from "../helpers.js";
import { ab, digest, tree, yamlOf } from "./digests.js";

/** The summary's headings and the gate's exit code for the last digest, on a branch from the others. */
async function reviewed(...digests) {
  const place = tree(...digests.slice(0, -1));
  await built(place, "research/index.md");
  place.git("init", "-b", "main");
  place.git("add", ".");
  place.git("commit", "-m", "base");
  const { code, err } = await place.write(digests.at(-1)).run("build", `${digests.length}`, "--fail-on", "slower");
  const { out } = await place.run("summary", "--base", "main");
  return { place, out, err, result: [out.match(/(?<=^### )(?!Research).*/gm)?.join() ?? "", code] };
}

describe("kernels that replace others", () => {
  const fused = { load: 50, tone: 10, store: 40 };
  const split = { load: 50, gain: 14, offset: 13, clamp: 13, store: 40 };

  test.each(["continues: 0001", ""])("are judged by the total, given %j", async (yaml) => {
    const { place, out, result } = await reviewed(digest(1, fused), digest(2, split, yaml));
    expect(result).toEqual(["Slower than last adopted", 1]);
    expect(out).toContain("`total kernel time` is **30.0% slower** than in Research-0001");
    expect((await place.run("history")).out).toContain("- `total kernel time` is **30.0% slower** than in 0001");
  });

  test("are so although they had lines before the fusion, and a partial capture lies between", async () => {
    const { out } = await reviewed(ab(1, split, fused), digest(2, { load: 50 }), digest(3, split));
    expect(out).toContain("`total kernel time` is **30.0% slower** than in Research-0001, next");
  });

  test("pass where they gain", async () => {
    expect((await reviewed(digest(1, split), digest(2, fused, "continues: 0001"))).result).toEqual(["", 0]);
  });

  test.each([
    [split, 1],
    [{ load: 50, shade: 10, store: 40 }, 0],
  ])("are listed where the captures differ in length", async (kernels, code) => {
    const launches = Object.entries(kernels).map(([name, us]) => ({ name, ns: us * 1000 }));
    const longer = { ...yamlOf(2, ""), "data/2-d/a.csv": rawPage([...launches, ...launches]) };
    const { out, result } = await reviewed(digest(1, fused), longer);
    expect(result).toEqual(["Not compared", code]);
    expect(out).toContain("which Research-0001 did not, and no longer `tone`");
  });

  test.each([
    [{ gemm: 100, bias: 40 }, "continues: 0001", 1],
    [{ gemm: 100, bias: 40 }, "", 0],
    [{ gemm: 40, gather: 10 }, "continues: 0001", 0],
  ])("or are only added, as in %j with %j, are listed", async (kernels, yaml, code) => {
    expect((await reviewed(digest(1, { gemm: 100 }), digest(2, kernels, yaml))).result).toEqual(["Not compared", code]);
  });
});

test.each([
  [["load", "tone", "tone", "tone", "store"], "continues: 0001", ["Not compared", 1]],
  [["load", "tone", "tone", "tone", "store"], "", ["Not compared", 0]],
  [["load", "tone", "store", "load", "tone", "store"], "continues: 0001", ["", 0]],
])("launches that become %j, given %j", async (names, yaml, result) => {
  const of = (number, all, more) => ({
    ...yamlOf(number, more),
    [`data/${number}-d/a.csv`]: rawPage(all.map((name) => ({ name, ns: 50_000 + number }))),
  });
  expect((await reviewed(of(1, ["load", "tone", "store"], ""), of(2, names, yaml))).result).toEqual(result);
});

describe("a figure", () => {
  const TIED = "workstream: video\n";
  const fps = (number, values, more = TIED, name = "fps") =>
    yamlOf(number, `endToEnd: {name: ${name}, better: higher, values: [${values}]}\n${more}`);
  const steady = (value) => [value, value + 1, value, value - 1, value];

  test("that drifts is named, and fails no gate", async () => {
    const { out, result } = await reviewed(...[600, 577, 555, 534, 514].map((value, at) => fps(at + 1, steady(value))));
    expect(result).toEqual(["Slower than last adopted", 0]);
    expect(out).toMatch(/than in Research-0001 .*, by drift/);
  });

  test("is followed from TB/s to GB/s", async () => {
    const rate = (number, values, unit) => fps(number, values, TIED, `bandwidth, unit: ${unit}`);
    const { out } = await reviewed(rate(1, [1.201, 1.202, 1.2], "TB/s"), rate(2, [600, 601, 601], "GB/s"));
    expect(out).toContain("**50.0% slower** than in Research-0001 (1.20 TB/s → 0.60 TB/s)");
  });

  test.each([
    [[100], [55], "May be slower", 1],
    [[100, 80, 120, 90, 110], [70, 55, 85, 62, 78], "May be slower", 1],
    [[100], [90], "Not compared", 0],
    [[100], [98], "", 0],
    [[100], [150], "", 0],
    [[100, 80, 120, 90, 110], [95, 75, 115, 85, 105], "", 0],
    [steady(100), steady(60), "Slower than last adopted", 1],
  ])("that goes from %j to %j", async (before, after, heading, code) => {
    expect((await reviewed(fps(1, before), fps(2, after))).result).toEqual([heading, code]);
  });

  test.each([
    [fps(2, steady(60)), "the GPU is not given here and H200 there"],
    [fps(2, steady(60), `${TIED}hardware: {gpu: H200}`, "FPS"), "the name is FPS here and fps there"],
  ])("is listed with the reason why it has no verdict, though kernels have one", async (later, reason) => {
    const gpu = { k: { us: 100, gpu: "H200" } };
    const first = { ...digest(1, gpu), ...fps(1, steady(100), `${TIED}hardware: {gpu: H200}`) };
    const { out, err, result } = await reviewed(
      first,
      reason.includes("GPU") ? later : { ...digest(2, gpu), ...later },
    );
    expect(result).toEqual(["Not compared", 1]);
    for (const text of [out, err]) expect(text).toContain(`against Research-0001 (100.0), because ${reason}`);
  });

  test("on another named GPU raises no doubt", async () => {
    const on = (gpu) => `hardware: {gpu: ${gpu}}`;
    expect((await reviewed(fps(1, steady(100), on("H200")), fps(2, steady(60), on("L4")))).result[0]).toBe("");
  });

  test("that only shares its name is not stated to be a regression", async () => {
    const { place, out, result } = await reviewed(fps(1, steady(100), ""), fps(2, steady(60), ""));
    expect(result).toEqual(["May be slower", 1]);
    expect(out).toContain("Only the figure's name suggests that they measure one program");
    expect((await place.run("history")).out).toContain("if they measure one program");
  });
});

describe("PyTorch traces", () => {
  const traced = (number, stepUs, { yaml = "", stacks = false } = {}) => {
    const event = (cat, name, ts, dur, args = {}) => ({ ph: "X", cat, name, ts, dur, pid: 1, tid: 1, args });
    const traceEvents = [0, 1, 2, 3].flatMap((step) => [
      event("user_annotation", `ProfilerStep#${step}`, step * stepUs, stepUs),
      ...(stacks ? [event("python_function", "train.py(3): step", step * stepUs, stepUs)] : []),
      ...["nn", "tn"].flatMap((layout, at) => {
        const [ts, correlation] = [step * stepUs + 500 * at + 10, 2 * step + at + 1];
        const args = { correlation, device: 0, stream: 7, grid: [64, 1, 1], block: [128, 1, 1] };
        return [
          event("cuda_runtime", "cudaLaunchKernel", ts, 5, { correlation }),
          event("kernel", `ampere_sgemm_128x64_${layout}`, ts + 10, 400 + number, args),
        ];
      }),
    ]);
    return { ...yamlOf(number, yaml), [`data/${number}-d/trace.json`]: JSON.stringify({ traceEvents }) };
  };

  test("of which one has Python stacks are listed, and fail the gate", async () => {
    const { out, result } = await reviewed(traced(1, 1000), traced(2, 7000, { stacks: true }));
    expect(result).toEqual(["Not compared", 1]);
    expect(out).toMatch(/`step time` .* because it was measured with Python stacks/);
  });

  test.each([
    ["workstream: vision", "workstream: speech", ""],
    ["reproducer: python vision.py", "reproducer: python speech.py", ""],
    [
      "workstream: a\nreproducer: python train.py",
      "workstream: b\nreproducer: python train.py",
      "Slower than last adopted",
    ],
    ["", "", "Slower than last adopted"],
  ])("that share only library kernels, given %j and %j", async (first, second, heading) => {
    const { result } = await reviewed(traced(1, 1000, { yaml: first }), traced(2, 7000, { yaml: second }));
    expect(result[0]).toBe(heading);
  });
});
