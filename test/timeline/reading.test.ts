import { chmodSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import sqlite from "node-sqlite3-wasm";
import { describe, expect, test, vi } from "vitest";
import { readTorchTrace } from "../../src/input/torch/read-torch.js";
import { cli, fixture, folder, json } from "../helpers.js";
import { eventsOf, traceText } from "./program.js";

const step = (p) => [p.host(3000, "app.py(3): decode"), p.kernels(5, 200)];
const EVENTS = eventsOf(step, { steps: 40 });
const WHOLE = traceText(EVENTS);
const read = (content) => folder({ t: content }).json("report", "t");
const run = (content) => folder({ t: content }).run("report", "t");
const SQLITE = gunzipSync(readFileSync(fixture("timeline/decode.sqlite.gz")));

describe("a PyTorch trace", () => {
  const { traceEvents, ...header } = JSON.parse(WHOLE);
  const old = { kernel: "Kernel", cuda_runtime: "Runtime", cpu_op: "Operator", user_annotation: "Operator" };

  test.each([
    ["gzipped", gzipSync(WHOLE)],
    ["on one line", JSON.stringify(JSON.parse(WHOLE))],
    ["as UTF-16", Buffer.from(`\ufeff${WHOLE.replaceAll("\n", "\r\n")}`, "utf16le")],
    ["with its GPUs after the events", JSON.stringify({ traceEvents, ...header })],
    ["in another order", traceText(EVENTS.toReversed())],
    ["in the spellings of 2021", traceText(EVENTS.map((event) => ({ ...event, cat: old[event.cat] ?? event.cat })))],
    ["in microseconds since 1970", traceText(EVENTS.map((event) => ({ ...event, ts: event.ts + 1.7e15 })))],
    [
      "with annotations on the GPU's rows",
      traceText([...EVENTS, { ...EVENTS[0], cat: "gpu_user_annotation", pid: 0 }]),
    ],
    [
      "with objects in its arguments",
      traceText(EVENTS.map((e) => ({ ...e, args: { ...e.args, stack: [{ name: "a" }, { name: "b" }] } }))),
    ],
  ])("%s reads the same", async (_, content) => {
    const [expected, found] = [await read(WHOLE), await read(content)];
    expect(found).toMatchObject({
      launches: 200,
      timeline: expected.timeline,
      notices: [],
      conditions: expected.conditions,
    });
  });

  test("gives the same work however its bytes arrive", async () => {
    const bytes = Buffer.from(traceText(eventsOf(step, { steps: 3 })));
    const { work } = await readTorchTrace([bytes]);
    const sameWork = async (size) => {
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
      const read = await readTorchTrace(chunks);
      expect([[...read.work], read.notices]).toEqual([[...work], []]);
    };
    await fc.assert(fc.asyncProperty(fc.integer({ min: 5, max: 3000 }), sameWork), { seed: 1, numRuns: 30 });
  });

  test("with bare quotes, backslashes and bad bytes in names loses nothing", async () => {
    const broken = Buffer.from(WHOLE.replaceAll("app.py(3): decode", 'C:\\x\\app.py(3): say "\xff"'), "latin1");
    expect(await read(broken)).toMatchObject({
      launches: 200,
      notices: [{ id: "repaired-events", count: 40 }],
      timeline: { causes: [{ id: "host-work" }] },
    });
  });

  test.each([
    ["text", WHOLE.slice(0, WHOLE.length * 0.7)],
    ["gzip", gzipSync(WHOLE).subarray(0, gzipSync(WHOLE).length * 0.7)],
  ])("whose %s is cut gives what it holds, and says so", async (_, content) => {
    const { launches, timeline } = await read(content);
    expect(launches).toBeGreaterThan(100);
    expect(timeline.causes[0].gain).toBeCloseTo((await read(WHOLE)).timeline.causes[0].gain, 1);
    expect((await run(content)).out).toContain("The trace is cut short");
  });

  test("without the host's events gives busy and idle time, and no cause", async () => {
    const content = traceText(EVENTS.filter(({ cat }) => cat === "kernel"));
    expect((await read(content)).timeline).toMatchObject({ devices: [{ busyNs: 40e6 }], causes: [], untracedNs: null });
    expect((await run(content)).out).toContain("lacks the host's calls");
  });

  test("without the GPU's events is not called idle", async () => {
    const content = traceText(EVENTS.filter(({ cat }) => cat !== "kernel"));
    expect(await run(content)).toMatchObject({ code: 2, err: expect.stringContaining("not recorded") });
  });

  test("from ROCm has no compute capability, and no ncu command", async () => {
    const content = WHOLE.replaceAll('"cudaLaunch', '"hipLaunch');
    expect((await read(content)).conditions.cc).toBeNull();
    expect((await run(content)).out).not.toContain("ncu --");
  });

  test("over the limit is refused by its size", async () => {
    const place = folder({ "t.json": WHOLE });
    truncateSync(place.path("t.json"), 4.1e9);
    expect((await place.run("report", "t.json")).err).toContain("over the limit of 4 GB");
  });
});

describe("nsys", () => {
  test("an export is read without leaving anything beside it", async () => {
    const place = folder({ "t.sqlite": SQLITE });
    expect(await place.json("report", "t.sqlite")).toMatchObject({
      launches: 21,
      timeline: { devices: [{ name: "NVIDIA H200", busyNs: 71_162_608, spanNs: 71_882_158 }] },
    });
    expect(readdirSync(place.root)).toEqual(["t.sqlite"]);
  });

  test.skipIf(process.platform === "win32")("a report goes through the nsys on the PATH", async () => {
    const place = folder({ "t.sqlite": SQLITE, "r.nsys-rep": "NVIDIA Tegra Profiler Report 1.0\n" });
    vi.stubEnv("PATH", place.root);
    expect((await place.run("report", "r.nsys-rep")).err).toMatch(/could not be started.*nsys export/);
    chmodSync(place.write({ nsys: `#!/bin/sh\n/bin/cp ${place.path("t.sqlite")} "$5"\n` }).path("nsys"), 0o755);
    expect((await place.json("report", "r.nsys-rep")).launches).toBe(21);
    vi.unstubAllEnvs();
  });

  test.each([
    ["a stub", SQLITE.subarray(0, 20)],
    ["its first pages", SQLITE.subarray(0, 20_000)],
  ])("%s of an export is refused plainly", async (_, content) => {
    expect(await run(content)).toMatchObject({ code: 2, err: expect.stringMatching(/cut short/) });
  });

  test("an export with too many launches is refused before they are read", async () => {
    const place = folder({ "t.sqlite": SQLITE });
    const database = new sqlite.Database(place.path("t.sqlite"));
    database.exec("UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET rowid = rowid + 4000000");
    database.close();
    expect((await place.run("report", "t.sqlite")).err).toContain("4 million launches");
  });

  test("whole graphs count as busy, and the page says that their kernels are hidden", async () => {
    const place = folder({ "t.sqlite": SQLITE });
    const database = new sqlite.Database(place.path("t.sqlite"));
    database.exec("ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL RENAME TO CUPTI_ACTIVITY_KIND_GRAPH_TRACE");
    database.close();
    expect(await place.json("report", "t.sqlite")).toMatchObject({
      launches: 0,
      conditions: { gpu: "NVIDIA H200" },
      timeline: { devices: [{ busyNs: 71_162_608 }] },
    });
    const { out } = await place.run("report", "t.sqlite");
    expect(out).toContain("--cuda-graph-trace=node");
    expect(out).not.toContain("### Kernels");
  });

  test("a GPU trace in CSV counts its copies as busy, and names no cause", async () => {
    const rows = [
      "Start (ns),Duration (ns),CorrId,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Reg/Trd,StcSMem (MB),DymSMem (MB),Bytes (MB),Device,Strm,Name",
      "1000,90000000,1,,,,,,,,,,900.0,NVIDIA A100-SXM4-80GB (0),7,[CUDA memcpy Host-to-Device]",
      "399001000,1000000,2,4096,1,1,128,1,1,32,0.000,0.083,,NVIDIA A100-SXM4-80GB (0),7,gemm",
    ];
    expect(await read(`${rows.join("\n")}\n`)).toMatchObject({
      kernels: [{ metrics: { dynamicShared: 82_944 } }],
      timeline: { devices: [{ busyNs: 91e6, spanNs: 400e6, step: { idleNs: 309e6 } }], causes: [] },
    });
  });

  test("a summary beside graph launches says that kernels may be missing", async () => {
    expect((await cli(["report", fixture("timeline/nsys-graph-hidden.txt")])).out).toContain("--cuda-graph-trace=node");
  });

  test("page faults are counted from the moves of unified memory", async () => {
    const [cause] = (await json(["report", fixture("timeline/unseen-a/sparks.sqlite.gz")])).timeline.causes;
    expect(cause).toMatchObject({ id: "page-faults", kernel: "fly(float4 *)", onHost: true });
    expect(cause.bytes / (2 * 2 ** 24)).toBeCloseTo(1, 1);
  });
});
