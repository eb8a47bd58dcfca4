// Programs whose steps are not all alike, or whose GPU waits for something other than the host's work.
import { describe, expect, test } from "vitest";
import { ab, JITTER } from "../compare/experiments.js";
import { folder } from "../helpers.js";
import { traceOf } from "./program.js";

const LOADER = "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__";
const repeat = (count, body) => Array.from({ length: count }, (_, at) => body(at));
const range = (p, name, us) => p.span("user_annotation", name, () => p.host(us));
const update = (p) => p.span("user_annotation", "Optimizer.step#AdamW.step", () => p.kernel(3000, { name: "adam" }));
const summaryOf = ({ out }) => out.split("## Sources")[0];

async function reported(...traces) {
  const files = Object.fromEntries(traces.map((text, at) => [`${at}.json`, text]));
  const [place, args] = [folder(files), ["report", ...Object.keys(files)]];
  const done = await place.run(...args);
  return { ...(await place.json(...args)).timeline, page: done.out, summary: summaryOf(done) };
}

/** Each side makes a trace from a factor near 1 and the run's number. */
async function compared(baseline, candidate) {
  const runs = (stem, make) => Object.fromEntries(JITTER.map((by, run) => [`${stem}${run}.json`, make(by, run)]));
  const done = await ab(runs("a", baseline), runs("b", candidate)).run("--fail-on", "slower");
  return { code: done.code, summary: summaryOf(done) };
}

describe("batches whose gradients add up", () => {
  const batch = (p, us) => [range(p, LOADER, 100), p.kernels(10, us)];

  test("are one step", async () => {
    const side = (count, us) => (by) =>
      traceOf((p) => [repeat(count, () => batch(p, us * by)), update(p), p.item()], { mark: null });
    expect(await compared(side(1, 4000), side(4, 1200))).toMatchObject({
      code: 1,
      summary: expect.stringMatching(/18\.\d% slower/),
    });
  });

  test("get no verdict where the profiler makes each a step", async () => {
    const side = (count, us) => (by) =>
      traceOf((p, at) => [batch(p, us * by), (at + 1) % count || update(p), p.item()], { steps: 8 });
    const { code, summary } = await compared(side(1, 4000), side(4, 1200));
    expect([code, summary]).toEqual([1, expect.stringMatching(/No verdict.*4 to an optimizer step/)]);
  });
});

test("a loader's batches get no verdict if their number differs", async () => {
  const side = (steps, us) => (by) =>
    traceOf((p) => [range(p, LOADER, 100), p.kernels(10, us * by), p.item()], { mark: null, steps });
  expect((await compared(side(5, 4000), side(20, 1200))).summary).toMatch(/No verdict.*over 4 steps.*over 19 steps/);
});

describe("one stall in a run", () => {
  const side = (us, stalls) => (by, run) =>
    traceOf((p, at) => [range(p, "fetch", at === 2 && stalls(run) ? 60_000 : 100), p.kernel(us * by), p.item()], {
      steps: 5,
    });
  const [never, always] = [() => false, () => true];

  test("counts where other runs have one", async () => {
    const { code, summary } = await compared(side(10_000, never), side(9000, always));
    expect([code, summary]).toEqual([1, expect.stringContaining("2.1× slower")]);
  });

  test("is named in the summary where none has", async () => {
    const once = side(9000, (run) => run === 0);
    const { summary } = await compared(side(10_000, never), once);
    expect(summary).toMatch(/% faster.*candidate: One step stalled in the range `fetch` and took 69\.\d ms/s);
    expect((await reported(once(1, 0))).summary).toContain("One step stalled");
  });

  test("is kept in a stored trace, however far from the middle", async () => {
    const step = (p, at) => [p.host(at === 3 ? 9e5 : 5, "app.py(3): save"), p.kernels(200, 20), p.item()];
    const place = folder({ "ncu-digest.yaml": "", "t.json": traceOf(step, { steps: 70 }) });
    await place.run("new", "Steps", "t.json");
    const summary = summaryOf(await place.run("report", "data/0001-steps/t.trace.json.gz"));
    expect(summary).toContain("stalled in `app.py(3): save`");
    expect(summary).toBe(summaryOf(await place.run("report", "t.json")));
  });
});

describe("first steps with most of the GPU's work", () => {
  const request = (prefill, decode, steps) =>
    traceOf((p, at) => [p.kernels(32, at === 0 ? prefill : decode), p.item()], { steps });

  test.each([17, 400])("are measured with the other %d", async (steps) => {
    const found = await reported(request(100_000, 5, steps));
    expect(found).toMatchObject({ causes: [], steps: { count: steps } });
    expect(found.summary).toMatch(/mean of steps from.*the GPU is kept busy/s);
  });

  test("decide a comparison, if both sides have as many steps", async () => {
    const before = (by) => request(5000 * by, 200, 9);
    expect((await compared(before, (by) => request(10_000 * by, 180, 9))).summary).toMatch(/7\d\.\d% slower\*\*/);
    expect((await compared(before, (by) => request(5000 * by, 200, 19))).summary).toContain("No verdict");
  });

  test("may be training before an evaluation", async () => {
    const step = (p, at) => [range(p, LOADER, 100), at < 10 ? p.kernels(60, 500) : p.kernels(20, 250), p.item()];
    expect((await reported(traceOf(step, { mark: null, steps: 40 }))).steps).toMatchObject({ count: 39 });
  });
});

test.each([
  ["its own range", (p, body) => p.span("user_annotation", "train_step", body), 20],
  ["a loader", (p, body) => [range(p, LOADER, 100), body()], 20],
  ["the optimizer", (p, body) => [range(p, LOADER, 100), body(), update(p)], 19],
])("a checkpoint after the last step counts, where %s marks the steps", async (_, turn, count) => {
  const step = (p, at) => [
    turn(p, () => [p.kernels(20, 500), p.item()]),
    at % 10 === 9 && range(p, "save_checkpoint", 400_000),
  ];
  const { steps, causes } = await reported(traceOf(step, { mark: null, steps: 20 }));
  expect(steps.count).toBe(count);
  expect(steps.meanNs).toBeGreaterThan(50e6);
  expect(causes[0].sites[0].range).toBe("save_checkpoint");
});

describe("layers on two GPUs in turn", () => {
  const [first, second] = [{ of: "0 7" }, { of: "1 7" }];
  const handOver = (p, where) => p.copy("PtoP (Device -> Device)", 65_536, 5, where);
  const forward = (p) => [p.kernels(10, 500), handOver(p, {}), p.kernels(10, 450, { device: 1, after: [first] })];

  test.each([
    ["the host waits for the second", (p) => [forward(p), p.wait()]],
    ["the first waits for a copy back", (p) => [forward(p), handOver(p, { after: [second] }), p.kernels(10, 100)]],
  ])("are not put down to a copy or a launch where %s", async (_, step) => {
    expect(await reported(traceOf(step))).toMatchObject({
      causes: [],
      summary: expect.stringMatching(/the GPUs take turns/),
    });
  });
});

describe("ranks that are late in turn", () => {
  const ranks = (work) =>
    repeat(4, (rank) => {
      const step = (p, at) => {
        work(p, at % 4 === rank);
        p.kernel(at % 4 === rank ? 500 : 15_500, { name: "ncclDevKernel_AllReduce_Sum_f32_RING_LL" });
        p.item();
      };
      return traceOf(step, { steps: 8, header: { distributedInfo: { rank } } });
    });

  test.each([4, 1])("show their loader in %d traces", async (count) => {
    const traces = ranks((p, isLate) => [range(p, LOADER, isLate ? 15_010 : 10), p.kernel(10_500)]);
    const { causes, summary } = await reported(...traces.slice(0, count));
    expect(causes).toMatchObject([{ id: "late-rank", shortestNs: 500_000, hostWork: { isLoader: true } }]);
    expect(causes[0].gain).toBeCloseTo(0.575, 1);
    expect(summary).not.toContain("overlap");
  });

  test("show their unequal work", async () => {
    const { summary } = await reported(...ranks((p, isLate) => p.kernel(isLate ? 25_000 : 10_000)));
    expect(summary).toContain("give the ranks equal work");
  });
});

test.each([
  ["<built-in function sleep>", true],
  ["selectors.py(451): select", true],
  ["app.py(3): select", false],
])("a host in %s only waits: %s", async (name, waits) => {
  const { page } = await reported(traceOf((p) => [p.kernel(10_000), p.item(), p.host(20_000, name)]));
  expect([page.includes("the host sleeps or waits"), page.includes("Do it on the GPU")]).toEqual([waits, !waits]);
});
