import { describe, expect, test } from "vitest";
import { folder } from "../helpers.js";
import { traceOf } from "./program.js";

const timelineOf = async (step, options?) =>
  (await folder({ "t.json": traceOf(step, options) }).json("report", "t.json")).timeline;

const MB = 1e6;
const repeat = (count, body) => Array.from({ length: count }, body);
const allReduce = { name: "ncclDevKernel_AllReduce_Sum_f32_RING_LL(ncclDevKernelArgsStorage<4096ul>)" };

/** A cause, its remedy, a program that has it, and its twin with the remedy applied. */
const TWINS = [
  ["launch-overhead", "", (p) => p.kernels(100, 2), (p) => p.graph(100, 2)],
  ["host-sync", "", (p) => repeat(20, () => [p.kernel(30), p.item()]), (p) => p.kernels(20, 30)],
  ["host-sync", "", (p) => repeat(20, () => [p.kernel(30), p.wait()]), (p) => p.kernels(20, 30)],
  ["host-work", "", (p) => [p.host(3000, "app.py(3): decode"), p.kernel(1000)], (p) => p.kernel(1000)],
  [
    "allocation",
    "",
    (p) => [p.call("cudaMalloc", 300), p.kernel(1000), p.wait("cudaFree", 300)],
    (p) => p.kernel(1000),
  ],
  [
    "copies",
    "pin-and-overlap",
    (p) => [p.copy("HtoD (Pageable -> Device)", 20 * MB, 2000), p.kernel(1000)],
    (p) => [p.copy("HtoD (Pinned -> Device)", 20 * MB, 400, { stream: 8, after: [7] }), p.kernel(1000)],
  ],
  [
    "copies",
    "overlap",
    (p) => [p.copy("HtoD (Pinned -> Device)", 40 * MB, 800), p.kernel(1000)],
    (p) => [p.copy("HtoD (Pinned -> Device)", 40 * MB, 800, { stream: 8, after: [7] }), p.kernel(1000)],
  ],
  [
    "copies",
    "keep",
    (p) => [
      p.kernel(500),
      p.copy("DtoH (Device -> Pageable)", 10 * MB, 1000),
      p.copy("HtoD (Pageable -> Device)", 10 * MB, 1000),
      p.kernel(500),
    ],
    (p) => p.kernels(2, 500),
  ],
  [
    "copies",
    "batch",
    (p) => [repeat(100, () => [p.host(5), p.copy("HtoD (Pageable -> Device)", 256, 1)]), p.kernel(200)],
    (p) => [p.copy("HtoD (Pageable -> Device)", 25_600, 2), p.kernel(200)],
  ],
  [
    "copies",
    "in-place",
    (p) => [p.kernel(600), p.copy("DtoD (Device -> Device)", 500 * MB, 400)],
    (p) => p.kernel(600),
  ],
  [
    "communication",
    "",
    (p) => [p.kernel(1000), p.kernel(600, allReduce)],
    (p) => [p.kernel(600, { ...allReduce, stream: 8, after: [7] }), p.kernel(1000)],
  ],
];

describe.each([
  ["profiler steps", {}],
  ["a range", { mark: (at) => `frame ${at}` }],
])("with %s", (_, options) => {
  test.each(TWINS)("%s %s: its gain is the twin's, and the twin has no cause", async (id, remedy, slow, fast) => {
    const [before, after] = [await timelineOf(slow, options), await timelineOf(fast, options)];
    expect(before.causes[0]).toMatchObject({ id, ...(remedy && { remedy }) });
    expect(Math.abs(before.causes[0].gain - (1 - after.untracedNs / before.untracedNs))).toBeLessThan(0.1);
    expect(after.causes).toEqual([]);
  });
});

test.each([
  ["many launches that keep ahead of the GPU", (p) => p.kernels(100, 40)],
  ["launches that only the profiler slows down", (p) => p.kernels(100, 11)],
  ["a long wait beside a busy GPU", (p) => [p.kernel(5000), p.item()]],
  ["host work that the queue covers", (p) => [p.kernel(5000), p.host(4000, "app.py(3): decode")]],
  ["an allocation that the queue covers", (p) => [p.kernel(5000), p.call("cudaMalloc", 300)]],
  ["a short copy that waits for earlier work", (p) => [p.kernel(5000), p.copy("DtoH (Device -> Pageable)", MB, 80)]],
  ["a short collective", (p) => [p.kernel(5000), p.kernel(100, allReduce)]],
])("%s get no advice", async (_, step) => {
  expect((await timelineOf(step)).causes).toEqual([]);
});

test("work after a wait is the cause, and not the wait", async () => {
  const { causes } = await timelineOf((p) => [p.kernel(2000), p.item(), p.host(1500, "app.py(3): log")]);
  expect(causes).toMatchObject([
    { id: "host-work", wait: "cudaStreamSynchronize", sites: [{ function: "app.py(3): log" }] },
  ]);
});

test("a second cause's gain is what it adds to the first's", async () => {
  const { causes } = await timelineOf((p) => [p.host(4000), p.kernels(200, 2)]);
  expect(causes.map(({ id }) => id)).toEqual(["host-work", "launch-overhead"]);
  expect(causes[0].gain + causes[1].gain).toBeLessThan(1);
});

test("copies that outlast the kernels beside them can only shrink", async () => {
  const step = (p) => [
    p.copy("HtoD (Pinned -> Device)", 200 * MB, 4000, { stream: 8 }),
    p.kernel(1000, { after: [8] }),
  ];
  expect((await timelineOf(step)).causes).toMatchObject([{ id: "copies", remedy: "shrink", isBound: true }]);
});

test("a thread that waits for another's launches is no cause", async () => {
  const step = (p) => {
    p.kernels(20, 100);
    const start = p.now;
    p.thread = 2;
    p.kernels(40, 100);
    p.thread = 1;
    p.events.push({
      ph: "X",
      cat: "python_function",
      name: "app.py(9): backward",
      pid: 9,
      tid: 1,
      ts: start,
      dur: p.now - start,
    });
  };
  expect((await timelineOf(step)).causes).toEqual([]);
});

test("waiting for one GPU before starting the other is a wait, and each GPU has its own split", async () => {
  const { devices, causes } = await timelineOf((p) => [
    p.kernel(2000),
    p.wait(),
    p.kernel(1900, { device: 1 }),
    p.wait(),
  ]);
  expect(devices.map(({ step }) => Math.round(step.kernelsNs / 1e5))).toEqual([20, 19]);
  expect(causes[0].id).toBe("host-sync");
  expect(causes[0].gain).toBeCloseTo(0.49, 1);
});

describe("steps", () => {
  const pair = (p) => [p.kernel(300, { name: "first" }), p.kernels(3, 100, { name: "second" })];

  test("are timed on the GPU when the host runs ahead", async () => {
    expect((await timelineOf(pair)).steps).toMatchObject({ marker: "profiler", count: 6, shortestNs: 604_000 });
  });

  test("are found in the launches, after start-up", async () => {
    const before = (p) => [p.kernels(3, 50, { name: "fill" }), p.call("cudaMalloc", 90_000)];
    const { steps, causes } = await timelineOf(pair, { mark: null, before, steps: 10 });
    expect(steps).toMatchObject({ marker: "launches", launches: 4 });
    expect(steps.meanNs / 604_000).toBeCloseTo(1, 1);
    expect(causes).toEqual([]);
  });

  test("are not the trials of an autotuner in the first of them", async () => {
    const step = (p, at) => {
      p.kernel(300, { name: "embed" });
      if (at === 0) repeat(100, () => [p.kernel(50, { name: "flush" }), p.kernel(50, { name: "tuned" })]);
      for (const name of ["tuned", "loss", "backward", "backward", "backward", "update"]) p.kernel(300, { name });
    };
    expect((await timelineOf(step, { mark: null, steps: 3 })).steps).toMatchObject({ count: 1, launches: 7 });
  });

  test("are the outer of two repeated ranges", async () => {
    const step = (p) => repeat(4, () => p.span("user_annotation", "layer", () => pair(p)));
    expect((await timelineOf(step, { mark: () => "pass" })).steps).toMatchObject({ range: "pass", launches: 16 });
  });

  test("leave out compilation and a lone stall, but not a stall that recurs", async () => {
    const stalling = (stalls) => (p, at) => [p.host(stalls[at] ?? 0), pair(p), p.wait()];
    const once = await timelineOf(stalling({ 0: 900_000, 5: 9000 }), { steps: 9 });
    expect(once).toMatchObject({ causes: [], steps: { found: 9, count: 7 } });
    expect(once.steps.loneSlowNs).toBeGreaterThan(9e6);
    expect((await timelineOf(stalling({ 3: 9000, 7: 9000 }), { steps: 9 })).causes[0].id).toBe("host-work");
  });

  test("are the whole trace where nothing repeats", async () => {
    const once = (p) => [p.copy("HtoD (Pageable -> Device)", 900 * MB, 90_000), p.host(309_000), p.kernel(1000)];
    const { steps, devices, causes } = await timelineOf(once, { mark: null, steps: 1 });
    expect(steps.marker).toBe("none");
    expect(devices[0].step).toMatchObject({ kernelsNs: 1e6, copiesNs: 90e6 });
    expect(causes.map(({ id }) => id)).toEqual(["host-work", "copies"]);
  });
});
