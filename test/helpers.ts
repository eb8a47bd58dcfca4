import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { afterAll } from "vitest";
import { main } from "../src/cli/main.js";
import { readRun } from "../src/profile/read-run.js";

export const ROOT = resolve(import.meta.dirname, "..");
/** `input/raw.csv` is `raw.csv` among the fixtures of `test/input`. */
export const fixture = (name) => join(ROOT, "test", name.replace("/", "/fixtures/"));
export const shipped = (name) => join(ROOT, "data", name);
export const textOf = (path) => readFileSync(path, "utf8");

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "ncu-digest-test-")));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** Runs the command line in process. */
export async function cli(args, { cwd = ROOT, env = {}, interactive = false } = {}) {
  const result = { code: 0, out: "", err: "" };
  const to = (stream) => (text) => {
    result[stream] += text;
  };
  process.chdir(cwd);
  try {
    result.code = await main(args, { out: to("out"), err: to("err"), interactive, env });
  } finally {
    process.chdir(ROOT);
  }
  return result;
}

export async function json(args, options?) {
  const { code, out, err } = await cli([...args, "--format", "json"], options);
  if (code !== 0) throw new Error(err);
  return JSON.parse(out);
}

/** A temporary folder, from an object of paths and contents. */
export function folder(files = {}) {
  const root = mkdtempSync(join(scratch, "project-"));
  const place = {
    root,
    path: (name) => join(root, name),
    read: (name) => textOf(join(root, name)),
    has: (name) => existsSync(join(root, name)),
    remove: (name) => rmSync(join(root, name), { recursive: true }),
    run: (...args) => cli(args, { cwd: root }),
    json: (...args) => json(args, { cwd: root }),
    git: (...args) =>
      execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
        cwd: root,
        encoding: "utf8",
        stdio: "pipe",
      }),
    write(more) {
      for (const [name, content] of Object.entries(more)) {
        mkdirSync(dirname(join(root, name)), { recursive: true });
        writeFileSync(join(root, name), content);
      }
      return place;
    },
  };
  return place.write(files);
}

export function read(content, options = {}) {
  return readRun({ name: "capture.csv", bytes: [Buffer.from(content)] }, options);
}

export const quoted = (cells) => cells.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(",");

const COLUMNS = {
  ns: ["gpu__time_duration.sum", "ns"],
  cycles: ["gpc__cycles_elapsed.max", "cycle"],
  clock: ["gpc__cycles_elapsed.avg.per_second", "hz"],
  l1: ["l1tex__throughput.avg.pct_of_peak_sustained_active", "%"],
  wavefronts: ["memory_l1_wavefronts_shared", ""],
  idealWavefronts: ["memory_l1_wavefronts_shared_ideal", ""],
  compute: ["sm__throughput.avg.pct_of_peak_sustained_elapsed", "%"],
  memory: ["gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed", "%"],
  dram: ["gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed", "%"],
  achieved: ["sm__warps_active.avg.pct_of_peak_sustained_active", "%"],
  theoretical: ["sm__maximum_warps_per_active_cycle_pct", "%"],
  waves: ["launch__waves_per_multiprocessor", ""],
  registers: ["launch__registers_per_thread", "register/thread"],
  sms: ["launch__sm_count", "SM"],
  bytes: ["dram__bytes.sum", "byte"],
  sectors: ["memory_l2_theoretical_sectors_global", "sector"],
  neededSectors: ["memory_l2_theoretical_sectors_global_ideal", "sector"],
  gpu: ["device__attribute_display_name", ""],
};

/** A raw page with the columns that these launches use. */
export function rawPage(launches, pid = 1) {
  const used = Object.keys(COLUMNS).filter((key) => launches.some((launch) => key in launch));
  const rows = launches.map(
    ({ name = "k", block = "(256, 1, 1)", grid = "(10000, 1, 1)", cc = "9.0", ...figures }, id) => [
      id,
      pid,
      name,
      block,
      grid,
      cc,
      ...used.map((key) => figures[key] ?? "n/a"),
    ],
  );
  const header = [
    "ID",
    "Process ID",
    "Kernel Name",
    "Block Size",
    "Grid Size",
    "CC",
    ...used.map((key) => COLUMNS[key][0]),
  ];
  return `${[header, [...Array(6).fill(""), ...used.map((key) => COLUMNS[key][1])], ...rows].map(quoted).join("\n")}\n`;
}

export const RUN_YAML = "title: Blur\ndate: 2027-01-02\n";
export const PAGE = "research/0734-blur.md";

/** A project of one digest, `0734-blur`, with `yaml` added to its run.yaml. */
export function project({
  yaml = "",
  notes = undefined,
  capture = textOf(fixture("input/live-stdout.csv")),
  ...files
} = {}) {
  return folder({
    "data/0734-blur/run.yaml": RUN_YAML + yaml,
    "data/0734-blur/capture.csv": capture,
    ...(notes !== undefined && { "data/0734-blur/notes.md": notes }),
    ...files,
  });
}

/** Builds, and returns the page or throws what went wrong. */
export async function built(place, page = PAGE) {
  const { code, err } = await place.run("build");
  if (code !== 0) throw new Error(err);
  return place.read(page);
}

/** Programs that print figures as the imaging pipeline does, for the stand-in ncu to "profile". */
export function withPrograms(place) {
  for (const [name, fps] of Object.entries({ baseline: 12_100, tiled: 19_400, app: 1 })) {
    writeFileSync(place.path(name), `#!/bin/sh\necho "3 frames, fps ${fps}.$(($$ % 10)), score 55.005301"\n`, {
      mode: 0o755,
    });
  }
  return place;
}
