// Traces as other machines, frameworks and versions write them.
import { describe, expect, test } from "vitest";
import { folder } from "../helpers.js";
import { eventsOf, traceOf, traceText } from "./program.js";

async function reported(...traces) {
  const files = Object.fromEntries(traces.map((text, at) => [`${at}.json`, text]));
  const [place, args] = [folder(files), ["report", ...Object.keys(files)]];
  return { ...(await place.json(...args)).timeline, page: (await place.run(...args)).out };
}

const repeat = (count, body) => Array.from({ length: count }, (_, at) => body(at));
const isWork = ({ cat }) => cat === "kernel" || cat === "gpu_memcpy";
const healthy = (p) => [p.kernels(20, 500), p.item()];
const guarded = (p) => repeat(20, () => [p.kernel(30), p.item()]);
const allReduce = { name: "ncclDevKernel_AllReduce_Sum_f32_RING_LL(ncclDevKernelArgsStorage<4096ul>)" };

test.each([-3000, -200, 200, 3000])("a GPU clock that is off by %d µs changes no cause", async (us) => {
  const skewed = (step) => traceText(eventsOf(step).map((e) => (isWork(e) ? { ...e, ts: e.ts + us } : e)));
  expect((await reported(skewed(healthy))).causes).toEqual([]);
  const [found, expected] = [await reported(skewed(guarded)), await reported(traceOf(guarded))];
  expect(found.causes[0].id).toBe("host-sync");
  expect(found.causes[0].gain).toBeCloseTo(expected.causes[0].gain, 1);
});

describe("kernels that the profiler dropped", () => {
  const without = (isDropped) => traceText(eventsOf(healthy).filter((e) => !(isWork(e) && isDropped(e))));

  test("take their steps out of the figures", async () => {
    const { causes, devices, page } = await reported(without(({ ts }) => ts > 15_000 && ts < 36_000));
    expect(causes).toEqual([]);
    expect(devices[0].step.idleNs).toBeLessThan(100_000);
    expect(page).toContain("lacks kernels of 3 steps");
  });

  test("give no cause where every step lacks some", async () => {
    const { causes, page } = await reported(without(({ args }) => args.correlation % 3 === 0));
    expect(causes).toEqual([]);
    expect(page).toContain("time that seems idle may not be");
  });

  test("are not the launches that a graph captured", async () => {
    const once = (p) => {
      p.kernel(100);
      p.call("cudaStreamBeginCapture", 5);
      repeat(10, () => p.call("cudaLaunchKernel", 5));
      p.call("cudaStreamEndCapture", 5);
      p.host(9000);
      p.graph(10, 100);
    };
    expect((await reported(traceOf(once, { mark: null, steps: 1 }))).causes[0].id).toBe("host-work");
  });
});

test("kernels whose launches are not recorded still get a cause", async () => {
  const step = (p) => repeat(30, () => [p.kernel(2), repeat(2, () => [p.host(15), p.call("driver", 5, triton)])]);
  const triton = { cat: "kernel", name: "triton__0d1d2d", dur: 2 };
  const { causes } = await reported(traceText(eventsOf(step).filter(({ name }) => name !== "driver")));
  expect(causes).toMatchObject([{ id: "launch-overhead", count: 90 }]);
});

test.each([
  ["hipMemcpyAsync", "Memcpy HtoD (Host -> Device)", 20e6],
  ["hipMemcpyWithStream", "CopyHostToDevice", undefined],
])("ROCm's %s of %s is a cause, although its memory is not named", async (call, name, bytes) => {
  const step = (p) => [
    p.call(call, 5, { cat: "gpu_memcpy", name, bytes, dur: 2000 }, { blocks: true }),
    p.kernel(1500),
  ];
  const { causes, page } = await reported(traceOf(step));
  expect(causes).toMatchObject([{ id: "copies", remedy: "overlap", pageable: null }]);
  expect(page).toContain("does not say whether this is pageable");
  expect(page).not.toMatch(/\b0 B/);
});

test("polling is a wait, and an allocator's queries are not", async () => {
  const asking = (times) => (p) => repeat(20, () => [p.kernel(30), repeat(times, () => p.call("cudaStreamQuery", 2))]);
  expect((await reported(traceOf(asking(18)))).causes[0]).toMatchObject({ id: "host-sync", count: 20 });
  expect((await reported(traceOf(asking(5)))).causes).toEqual([]);
});

describe("collectives", () => {
  test.each([
    "ncclAllReduceRingLLKernel_sum_f32(ncclColl)",
    "rccl_main_kernel(ncclDevComm*, unsigned long, ncclWork*)",
    "mscclKernel_Sum_hip_bfloat16_LL_false(ncclDevComm*)",
    "void (anonymous namespace)::multimem_all_reduce_kernel<c10::BFloat16, 16>(int)",
    "void deep_ep::intranode::dispatch<8>(int4*)",
  ])("%s is one, and ncu is not asked to replay it", async (name) => {
    const { causes, page } = await reported(traceOf((p) => [p.kernel(1000), p.kernel(600, { name })]));
    expect(causes).toMatchObject([{ id: "communication" }]);
    expect(page).toContain("'regex:^(scale)$'");
  });

  test("that wait for a slow rank lead to that rank's cause", async () => {
    const rank = (number, loadUs, waitUs) =>
      traceOf((p) => [p.host(loadUs, "app.py(3): decode"), p.kernel(2000), p.kernel(waitUs, allReduce), p.item()], {
        header: { distributedInfo: { rank: number } },
      });
    const [waiting, slow] = [rank(0, 10, 5100), rank(1, 5010, 100)];
    expect((await reported(waiting)).causes[0].id).toBe("communication");
    const { causes, page } = await reported(waiting, slow);
    expect(causes).toMatchObject([{ id: "host-work", sites: [{ function: "app.py(3): decode" }] }]);
    expect(page).toContain(" on rank 1:");
  });
});

describe("idle time that the host does not cause", () => {
  test("is put down to the gaps in a graph", async () => {
    const { causes, page } = await reported(traceOf((p) => p.graph(300, 2)));
    expect(causes).toEqual([]);
    expect(page).toContain("the host keeps ahead");
  });

  test("is put down to GPUs that take turns", async () => {
    let turn = 0;
    const events = eventsOf((p) => [p.kernel(1000), p.kernel(1000, { device: 1 })]).map((e) =>
      isWork(e) ? { ...e, ts: 1020 + 1001 * turn++ } : e,
    );
    const { steps, page } = await reported(traceText(events));
    expect(steps.meanNs).toBe(2_002_000);
    expect(page).toContain("the GPUs take turns");
  });
});

describe("one pass through a network has no steps", () => {
  const markerOf = async (pass) => (await reported(traceOf(pass, { mark: null, steps: 1 }))).steps.marker;
  const layer = (p, names) => names.map((name) => p.kernel(100, { name }));

  test("where its layers are alike, inside one module", async () => {
    const layers = (p) => repeat(24, () => layer(p, ["norm", "attend", "expand"]));
    expect(await markerOf(layers)).toBe("launches");
    expect(await markerOf((p) => p.span("python_function", "nn.Module: Model_0", () => layers(p)))).toBe("none");
  });

  test("where its layers only begin alike", async () => {
    const pass = (p) => repeat(4, (at) => layer(p, ["norm", `conv${at}`, `pool${at}`, "relu"]));
    expect(await markerOf(pass)).toBe("none");
  });
});
