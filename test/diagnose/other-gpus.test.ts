import { expect, test } from "vitest";
import { folder, quoted } from "../helpers.js";

const ELAPSED = ".avg.pct_of_peak_sustained_elapsed";
const percents = (figures) =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [name + ELAPSED, value]));

async function reported(cc, metrics) {
  const all = { "gpu__time_duration.sum": 500_000, launch__waves_per_multiprocessor: 20, ...metrics };
  const unit = (name) => (/pct/.test(name) ? "%" : /duration/.test(name) ? "ns" : "");
  const rows = [
    ["ID", "Kernel Name", "Block Size", "Grid Size", "CC", ...Object.keys(all)],
    ["", "", "", "", "", ...Object.keys(all).map(unit)],
    [0, "copy(float *)", "(256, 1, 1)", "(4096, 1, 1)", cc, ...Object.values(all)],
  ];
  const place = folder({ "a.csv": `${rows.map(quoted).join("\n")}\n` });
  return { kernel: (await place.json("report", "a.csv")).kernels[0], page: (await place.run("report", "a.csv")).out };
}

const waitingCopy = {
  ...percents({ sm__throughput: 12, gpu__compute_memory_throughput: 41, lts__throughput: 41, l1tex__throughput: 20 }),
  "smsp__average_warp_latency_per_inst_issued.ratio": 100,
  "smsp__average_warps_issue_stalled_long_scoreboard_per_issue_active.ratio": 90,
};

test.each(["8.7", "12.1"])("without DRAM counters, CC %s is promised no gain from waiting less", async (cc) => {
  const { kernel } = await reported(cc, waitingCopy);
  expect(kernel).toMatchObject({ class: "unknown", dramHidden: true, causes: [] });
});

test("the page says that the DRAM counters are missing, and how Jetson gives them", async () => {
  const { page } = await reported("8.7", waitingCopy);
  expect(page).toContain("no DRAM counters");
  expect(page).toContain(`mcc__dram_throughput_op_read${ELAPSED}`);
  expect(page).not.toContain("--set full --csv");
});

test("Jetson's memory controller shows the DRAM roof", async () => {
  const controller = percents({ mcc__dram_throughput_op_read: 45, mcc__dram_throughput_op_write: 42 });
  const { kernel } = await reported("8.7", { ...waitingCopy, ...controller });
  expect(kernel).toMatchObject({ class: "memory-bound", unit: "dram", honestRoof: true, causes: [] });
});

test("FP16 on the FMA pipes is FP16, and not integer work", async () => {
  const { kernel, page } = await reported("8.6", {
    ...percents({ sm__throughput: 95, gpu__compute_memory_throughput: 5, gpu__dram_throughput: 5 }),
    ...percents({ sm__pipe_fmaheavy_cycles_active: 95, sm__inst_executed_pipe_fma_type_fp16: 95 }),
  });
  expect(kernel).toMatchObject({ unit: "fp16", honestRoof: true });
  expect(page).not.toContain("integer");
});

test("a block has at most 48 KiB of shared memory before Volta", async () => {
  const at = (cc) => folder().run("occupancy", "--cc", cc, "--threads", "256", "--shared", "60000");
  expect((await at("6.1")).err).toContain("at most 49152 bytes of shared memory");
  expect((await at("7.0")).code).toBe(0);
});
