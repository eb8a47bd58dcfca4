import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { manyRounds, manyStates } from "./benchmark-files.js";
import {
  enlarged,
  longHistory,
  longNotes,
  manyKernels,
  manyRuns,
  manyVariants,
  repeatedSource,
  repeatedText,
  sweepProject,
  sweptRanges,
  TRANSFORMER,
  tree,
  write,
  ZOO,
} from "./inputs.js";
import { type Job, sideBySide } from "./measure.js";
import { denseExport, longTrace, SMALL_TRACE } from "./trace.js";
import { busyTree, changeOneDigest } from "./tree.js";

interface Case {
  ours: Job;
  reference: Job;
  against: string;
}

const scratch = mkdtempSync(join(tmpdir(), "ncu-digest-bench-"));
const at = (name: string): string => join(scratch, name);
const cli = (...args: string[]): string[] => [process.execPath, resolve("dist/cli.cjs"), ...args];
const api = (call: string): string[] => [
  process.execPath,
  "--input-type=module",
  "-e",
  `import * as digest from ${JSON.stringify(resolve("dist/index.js"))}; ${call}`,
];
const reportByApi = (file: string): Job => ({ argv: api(`(await digest.report(${JSON.stringify(file)})).markdown()`) });
const DETAILS = `${ZOO}/full.details.csv`;
const RAW = `${TRANSFORMER}/basic.raw.csv`;
const EVERYDAY = "test/diagnose/fixtures/everyday";
const FULL_TREE = { generated: 200, adrs: 1400, handWritten: 900 };

function againstNode(ours: Job): Case {
  return { ours, reference: { argv: [process.execPath, "-e", "0"] }, against: "node -e 0" };
}

function againstPython(file: string, open = "open(sys.argv[1])"): Case {
  const split = [
    "python3",
    "-c",
    `import csv,sys${open.includes("gzip") ? ",gzip" : ""}\nfor row in csv.reader(${open}): pass`,
    file,
  ];
  return { ours: { argv: cli("report", file) }, reference: { argv: split }, against: "Python's csv" };
}

function againstJson(file: string, job = (path: string): Job => ({ argv: cli("report", path) })): Case {
  const parse = ["python3", "-c", "import json,sys; json.load(open(sys.argv[1]))", file];
  return { ours: job(file), reference: { argv: parse }, against: "Python's json" };
}

function built(cwd: string): string {
  execFileSync(process.execPath, cli("build").slice(1), { cwd });
  return cwd;
}

/** A build skips the digests that did not change, so their pages are removed first. */
function firstBuild(cwd: string): Job {
  return { argv: cli("build"), cwd, prepare: () => rmSync(join(cwd, "research"), { recursive: true, force: true }) };
}

const builtTree = (): string => built(tree(at("tree"), FULL_TREE));

function oneChanged(overviews: "site" | "committed", argv = cli("build")): Case {
  const cwd = built(busyTree(at(overviews), overviews));
  return againstNode({ argv, cwd, prepare: () => changeOneDigest(cwd) });
}

/** The raw page that goes with it is small, and only we read it. */
function sourceCase(renamed: boolean): Case {
  const page = repeatedSource(`${EVERYDAY}/full.source.csv.gz`, at("source.csv"), 100, renamed);
  return { ...againstPython(page), ours: { argv: cli("report", `${EVERYDAY}/full.raw.csv.gz`, page) } };
}

const CASES: Record<string, () => Case> = {
  "31 kernels, details page": () => againstNode({ argv: cli("report", DETAILS) }),
  "31 kernels, raw page of 2,238 columns": () => againstNode({ argv: cli("report", `${ZOO}/full.raw.csv`) }),
  "31 kernels, through the API": () => againstNode(reportByApi(DETAILS)),
  "100 MB, details page": () => againstPython(enlarged(DETAILS, at("big.csv"), 100)),
  "100 MB, raw page of 2,238 columns": () => againstPython(enlarged(`${ZOO}/full.raw.csv`, at("big.csv"), 100)),
  "100 MB, raw page": () => againstPython(enlarged(RAW, at("big.csv"), 100)),
  "100 MB, short metric list": () =>
    againstPython(enlarged("data/0005-ldg-loads/ldg-1920x1080-run2.csv", at("big.csv"), 100)),
  "100 MB, gzip": () =>
    againstPython(
      write(at("big.gz"), gzipSync(readFileSync(enlarged(DETAILS, at("big.csv"), 100)))),
      "gzip.open(sys.argv[1],'rt')",
    ),
  "100 MB, UTF-16": () =>
    againstPython(
      write(
        at("wide.csv"),
        Buffer.from(
          `\ufeff${readFileSync(enlarged(DETAILS, at("big.csv"), 50), "utf8").replaceAll("\n", "\r\n")}`,
          "utf16le",
        ),
      ),
      "open(sys.argv[1],encoding='utf-16')",
    ),
  "100 MB, text page": () => againstPython(repeatedText("test/input/fixtures/text-page.txt", at("big.txt"), 100)),
  "100 MB, saved by a spreadsheet": () =>
    againstPython(
      write(
        at("sheet.csv"),
        readFileSync(enlarged(DETAILS, at("big.csv"), 115), "utf8")
          .replaceAll(";", "")
          .replaceAll('","', ";")
          .replace(/^"|",?$/gm, ""),
      ),
    ),
  "100 MB, source page of repeated launches": () => sourceCase(false),
  "100 MB, source page of 1,500 kernels": () => sourceCase(true),
  "1 GB, details page": () => ({
    ours: { argv: cli("report", enlarged(DETAILS, at("huge.csv"), 1000)) },
    reference: { argv: cli("report", enlarged(DETAILS, at("big.csv"), 100)) },
    against: "100 MB",
  }),
  "trace, 3 steps": () => againstNode({ argv: cli("report", SMALL_TRACE) }),
  "trace, 300 MB": () => againstJson(longTrace(at("trace.json"), 300)),
  "trace, 300 MB, through the API": () => againstJson(longTrace(at("trace.json"), 300), reportByApi),
  "trace, dense nsys export of 164 MB": () =>
    againstNode({ argv: cli("report", denseExport(at("dense.sqlite"), 164)) }),
  "pytest-benchmark, 2 million rounds": () => againstJson(manyRounds(at("rounds.json"))),
  "nvbench, 10,000 states": () => againstJson(manyStates(at("states.json"))),
  "nvbench, 10,000 states, through the API": () => againstJson(manyStates(at("states.json")), reportByApi),
  "compare, 50 runs a side": () => {
    const runs = manyRuns(at("runs"), 100);
    return againstNode({ argv: cli("compare", "--baseline", ...runs.slice(0, 50), "--candidate", ...runs.slice(50)) });
  },
  "compare, 40,000 kernels a side, with basic counters": () => {
    const [baseline, candidate] = [manyKernels(at("a.csv"), 40_000, 1), manyKernels(at("b.csv"), 40_000, 2)];
    return againstNode({ argv: cli("compare", "--baseline", baseline, "--candidate", candidate) });
  },
  "build, 50 variants by 50 workloads": () => ({
    ours: firstBuild(manyVariants(at("grid50"), 50)),
    reference: firstBuild(manyVariants(at("grid15"), 15)),
    against: "15 by 15",
  }),
  "build, 950 kB of notes": () => againstNode(firstBuild(longNotes(at("notes")))),
  "sweep, 200 settings of 6 files": () => againstNode(firstBuild(sweepProject(at("sweep")))),
  "sweep, 200 settings in NVTX ranges": () => againstNode({ argv: cli("report", sweptRanges(at("ranges.csv"))) }),
  "tree: first build": () => {
    const cwd = builtTree();
    const prepare = (): void =>
      void execFileSync("sh", ["-c", "rm -r research/assets research/1???-digest-*.md"], { cwd });
    return againstNode({ argv: cli("build"), cwd, prepare });
  },
  "tree: build --check": () => againstNode({ argv: cli("build", "--check"), cwd: builtTree() }),
  "tree: build of one digest": () => againstNode({ argv: cli("build", "1100"), cwd: builtTree() }),
  "tree: summary of one change": () => {
    const cwd = builtTree();
    execFileSync(
      "sh",
      ["-c", "git init -q && git add . && git -c user.name=bench -c user.email=bench@example.com commit -qm base"],
      { cwd },
    );
    appendFileSync(join(cwd, "data/1100-digest-100/notes.md"), "\nOne more line.\n");
    return againstNode({ argv: cli("summary", "--base", "HEAD"), cwd });
  },
  "2,000 digests, one changed": () => oneChanged("site"),
  "2,000 digests, one changed, through the API": () => oneChanged("site", api("await digest.build()")),
  "2,000 digests, one changed, with the overviews committed": () => oneChanged("committed"),
  "history: build of 200 digests": () => againstNode(firstBuild(longHistory(at("history"), 200))),
  "history: build of one of them": () =>
    againstNode({ argv: cli("build", "0100"), cwd: built(longHistory(at("history"), 200)) }),
  "history: of one kernel": () =>
    againstNode({ argv: cli("history", "demosaic"), cwd: longHistory(at("history"), 200) }),
  "one digest, no other records": () =>
    againstNode(firstBuild(tree(at("lone"), { generated: 1, adrs: 0, handWritten: 0 }))),
};

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n\n| Case | Time | Ratio | Against | Memory |\n| --- | --: | --: | --- | --: |`,
);
try {
  for (const [name, make] of Object.entries(CASES).filter(([title]) =>
    title.includes(process.argv.slice(2).join(" ")),
  )) {
    const { ours, reference, against } = make();
    const { seconds, ratio, megabytes } = sideBySide(ours, reference);
    console.log(
      `| ${name} | ${seconds.toFixed(2)} s | ${ratio.toFixed(ratio < 2 ? 2 : 1)}× | ${against} | ${megabytes.toFixed(0)} MB |`,
    );
  }
} finally {
  rmSync(scratch, { recursive: true });
}
