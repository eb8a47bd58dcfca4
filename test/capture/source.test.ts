import { readFileSync } from "node:fs";
import { delimiter } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { codeWithoutSecrets } from "../../src/support/secrets.js";
import { built, fixture, folder, quoted, shipped, textOf } from "../helpers.js";

beforeEach(() => void vi.stubEnv("PATH", fixture("capture/bin") + delimiter + process.env.PATH));
afterEach(() => void vi.unstubAllEnvs());

const DATA = "data/0001-x";
const unzipped = (path) => gunzipSync(readFileSync(path)).toString();
const causesIn = ({ kernels }) => kernels.map(({ name, causes }) => ({ name, causes }));
const PROGRAM = textOf(shipped("programs/matmul.cu"));
const RAW = unzipped(shipped("0009-naive-matrix-product/full.csv.gz"));
const SOURCE = unzipped(shipped("0009-naive-matrix-product/full.source.csv.gz")).replaceAll(
  "data/programs",
  "/build/ada/src",
);

function capturing(source = SOURCE, raw = RAW) {
  const place = folder({
    "raw.csv": raw,
    "source.csv": source,
    "src/matmul.cu": PROGRAM,
    "ncu-digest.yaml": "repository: https://example.com/a/b\n",
  });
  vi.stubEnv("REPLAY", "raw.csv");
  vi.stubEnv("SOURCE", "source.csv");
  return place;
}

describe("a stored source page", () => {
  test.each(["full", "triton"])(
    "of the %s set gives the same causes and lines, without the machine or its headers",
    async (set) => {
      const files = ["raw", "source"].map((page) => fixture(`diagnose/unseen/${set}.${page}.csv.gz`));
      const place = folder();
      expect((await place.run("new", "X", ...files)).err).toBe("");
      const [before, after] = [await place.json("report", ...files), await place.json("report", DATA)].map(causesIn);
      // The project lacks these programs, so their text is not stored.
      const untold = (kernels) => JSON.stringify(kernels.slice(0, 20), (key, value) => (key === "text" ? null : value));
      expect(JSON.stringify(after.slice(0, 20))).toEqual(untold(before));
      expect(after.filter(({ causes }) => causes[0]?.lines.length > 0).length).toBeGreaterThan(3);
      const path = place.path(`${DATA}/${set}.source.csv.gz`);
      expect(unzipped(path)).not.toMatch(/"File Path","(?:…\/)?[^"…]*(?:\/|\.hpp|standard)/);
      expect(readFileSync(path).length).toBeLessThan(120_000);
    },
  );

  test.each([
    ['const char* token = "hunter2";', 'const char* token = "…";'],
    ["f(x); // password: hunter2", "f(x); // password: …"],
    ['get("https://me:hunter2@a.example")', 'get("https://…@a.example")'],
    ["int token = ids[i], key = keys[i];", "int token = ids[i], key = keys[i];"],
  ])("has %s as %s", (line, stored) => {
    expect(codeWithoutSecrets(line)).toBe(stored);
  });
});

test("a source page that was never cleaned gives no secret or home folder to a page or the JSON", async () => {
  const secrets = 'f("hf_AbCdEfGh1234567890xyz", "/home/ada/x"); password = "hunter2"; ';
  const place = capturing(SOURCE.replace(/^("\d+",")/gm, `$1${secrets}`));
  for (const format of ["md", "json"]) {
    const { out } = await place.run("report", "raw.csv", "source.csv", "--format", format);
    expect(out).toContain("password");
    expect(out).not.toMatch(/AbCdEfGh|ada\b|hunter2/);
  }
});

describe("a source page that was put in a data folder", () => {
  const yaml = "title: X\ndate: 2027-01-02\n";

  test("lends its lines to the variant of its name, and is no run", async () => {
    const place = folder({
      [`${DATA}/run.yaml`]: `${yaml}variants: [baseline, next]\n`,
      [`${DATA}/baseline.csv`]: RAW,
      [`${DATA}/baseline.source.csv`]: SOURCE,
      [`${DATA}/next.csv`]: unzipped(shipped("0010-tiled-matrix-product/tiled-full.csv.gz")),
    });
    const page = await built(place, "research/0001-x.md");
    expect(page).toContain("`baseline.csv`; code from `baseline.source.csv`");
    expect(page).toContain("from 1 run of baseline");
  });

  test("is named with its folder when it is alone there", async () => {
    const { err } = await folder({ [`${DATA}/run.yaml`]: yaml, [`${DATA}/s.csv`]: SOURCE }).run("build");
    expect(err).toContain(`${DATA}/s.csv: a source page has no times`);
  });
});

describe("capture", () => {
  test.each([
    ["everything", true],
    ["ncu-digest.yaml", false],
  ])("with %s committed, links the line: %s", async (committed, isLinked) => {
    const place = capturing(SOURCE.replace("* b[k * n + col];", '* b[k * n + col]; // "a", api_key=hunter2'));
    for (const args of [["init"], ["add", committed === "everything" ? "." : committed], ["commit", "-m", "x"]])
      place.git(...args);
    expect(await place.run("capture", "--title", "X", "--", "./app")).toMatchObject({
      code: 0,
      err: expect.not.stringContaining("warning"),
    });
    const page = await built(place, "research/0001-x.md");
    const commit = place.git("rev-parse", "--short=12", "HEAD").trim();
    expect(page).toContain("src/matmul.cu:15");
    expect(page.includes(`https://example.com/a/b/blob/${commit}/src/matmul.cu#L15`)).toBe(isLinked);
    expect(place.read(`${DATA}/run.yaml`)).toContain("sources: [src/matmul.cu]");
    expect(unzipped(place.path(`${DATA}/full.source.csv.gz`))).not.toMatch(/hunter2|ada/);
    expect(place.read("imports.log")).toBe("source\n");
    expect(place.read("calls.log")).toMatch(/--export \S+ .*--target-processes all .*--import-source yes/);
  });

  const stored = async (path, files) => {
    const place = capturing(SOURCE.replaceAll("/build/ada/src/matmul.cu", path)).write(files);
    for (const args of [["init"], ["add", "."], ["commit", "-m", "x"]]) place.git(...args);
    await place.run("capture", "--title", "X", "--", "./app");
    return (await built(place, "research/0001-x.md")) + unzipped(place.path(`${DATA}/full.source.csv.gz`));
  };

  test.each([
    ["a vendor's, with a namesake in the project", "/opt/sdk/src/matmul.cu", { "src/matmul.cu": "// unrelated" }],
    ["another checkout's", "/scratch/ada/secret/gemm.cuh", {}],
    ["one that Git ignores", "/build/sdk/gemm.cuh", { "sdk/gemm.cuh": PROGRAM, ".gitignore": "sdk" }],
  ])("names, but neither quotes nor links, a file that is %s", async (_, path, files) => {
    const text = await stored(path, files);
    expect(text).toContain(`\`${path.split("/").at(-1)}:15\``);
    expect(text).not.toMatch(/k \* n \+ col|#L15|ada\b/);
  });

  test.each([
    ["in a folder whose name starts with cuda", "/w/cuda-imaging/include/gemm.cuh", "include/gemm.cuh"],
    ["compiled under another folder's name", "/opt/app/kernels/gemm.cu", "cuda/gemm.cu"],
  ])("quotes and links the project's file %s", async (_, path, file) => {
    expect(await stored(path, { [file]: PROGRAM })).toMatch(new RegExp(`${file}#L15[^]*k \\* n \\+ col`));
  });

  test("says once that -lineinfo would add lines", async () => {
    const warning =
      "==WARNING== No source files were imported. Check that the target application was compiled with -lineinfo.\n";
    const place = capturing(SOURCE.replaceAll("/build/ada/src/matmul.cu", ""), warning + RAW);
    const { err } = await place.run(
      "capture",
      "--title",
      "X",
      "--workload",
      "a",
      "--workload",
      "b",
      "--",
      "./app",
      "{workload}",
    );
    expect(err.match(/-lineinfo/g)).toHaveLength(1);
    expect(await built(place, "research/0001-x.md")).not.toContain("The profiler warned");
  });

  test("keeps its runs when the source page cannot be exported", async () => {
    const place = capturing(SOURCE.slice(0, -20));
    const { code, err } = await place.run("capture", "--title", "X", "--", "./app");
    expect([code, err]).toEqual([0, expect.stringContaining("the counters are kept")]);
    expect((await place.json("report", DATA)).kernels[0].causes[0].id).toBe("reuse");
  });
});

describe("a saved report", () => {
  const session = (options, version) =>
    [
      ["Profiler Command Line", `/usr/local/cuda/bin/ncu ${options} ./app`],
      ["CUDA Version", "12.3"],
      ["Display Driver Version", "545.10"],
      ["Nsight Compute Target", `${version} (build 1)`],
    ]
      .map((row) => `${quoted(row)}\n`)
      .join("");

  function withReports() {
    vi.stubEnv("RAW", "raw.csv");
    vi.stubEnv("SESSION", "{report}.session");
    return capturing(SOURCE, RAW.replace(/^==.*\n/gm, "")).write({
      "a.ncu-repz": Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0]),
      "a.ncu-repz.session": session("--clock-control none", "2025.4.0.0"),
      "b.ncu-rep": "NVR\0",
      "b.ncu-rep.session": session("--set full", "2023.3.0.0"),
    });
  }

  test("is exported once by new, with its session", async () => {
    const place = withReports();
    await place.run("new", "X", "a.ncu-repz");
    expect(place.read("imports.log").trim().split("\n").sort()).toEqual(["raw", "session", "source"]);
    const page = await built(place, "research/0001-x.md");
    for (const shown of [page, (await place.run("report", "a.ncu-repz")).out])
      expect(shown).toMatch(/driver 545.10; CUDA 12.3[\s\S]*Nsight Compute 2025.4.0.0; clock control none/);
    expect(page).toMatch(/`a.csv.gz`; code from `a.source.csv.gz`[\s\S]*src\/matmul.cu:15/);
  });

  test("is neither pooled nor compared with one of other settings", async () => {
    const place = withReports();
    expect((await place.run("new", "X", "a.ncu-repz", "b.ncu-rep")).err).toContain("--clock-control base, not none");
    await place.run("new", "X", "--baseline", "a.ncu-repz", "--candidate", "b.ncu-rep");
    expect(await built(place, "research/0001-x.md")).toContain("none against base");
  });
});
