import { closeSync, cpSync, mkdirSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";

export const ZOO = "data/0001-kernel-zoo";
export const TRANSFORMER = "data/0002-transformer-step";
const IMAGING = "data/0003-imaging-baseline";
const DURATION = "gpu__time_duration.sum";

export function write(path: string, content: string | Buffer): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export function repeat(path: string, megabytes: number, head: string, copy: (index: number) => string): string {
  const file = openSync(path, "w");
  for (let size = writeSync(file, head), index = 0; size < megabytes * 1e6; index++)
    size += writeSync(file, copy(index));
  closeSync(file);
  return path;
}

/** Repeats a capture's launches under new IDs. A digit of each figure varies, so no cache sees the same rows twice. */
export function enlarged(source: string, path: string, megabytes: number): string {
  const [header = "", ...lines] = readFileSync(source, "utf8")
    .split("\n")
    .filter((line) => line.startsWith('"'));
  const units = lines.filter((line) => line.startsWith('"",'));
  const rows = lines
    .slice(units.length)
    .map((line) => ({ id: Number.parseInt(line.slice(1), 10), rest: line.slice(line.indexOf('"', 1)) }));
  const versions = [1, 2, 3, 4, 5, 6, 7].map((digit) =>
    rows.map(({ rest }) => rest.replace(/(?<=\.\d+)[1-9]"/g, `${digit}"`)),
  );
  const launches = (rows.at(-1)?.id ?? 0) + 1;
  return repeat(path, megabytes, `${[header, ...units].join("\n")}\n`, (index) =>
    rows.map(({ id }, at) => `"${id + index * launches}${versions[index % versions.length]?.[at]}\n`).join(""),
  );
}

export function repeatedText(source: string, path: string, megabytes: number): string {
  const text = readFileSync(source, "utf8");
  return repeat(path, megabytes, "", () => text);
}

/** Runs of one program that differ a little in every duration. */
export function manyRuns(folder: string, count: number): string[] {
  const run = readFileSync(`${IMAGING}/baseline-1920x1080-run2.csv`, "utf8");
  return Array.from({ length: count }, (_, at) =>
    write(
      join(folder, `run${at}.csv`),
      run.replace(/("gpu__time_duration.sum","ns","\d+,)\d+/g, `$1${100 + ((at * 37) % 800)}`),
    ),
  );
}

/** A capture in which every launch is of another kernel. */
export function manyKernels(path: string, count: number, run: number): string {
  const [header = [], units = [], ...launches] = parse(readFileSync(`${TRANSFORMER}/basic.raw.csv`));
  const [name, duration] = [header.indexOf("Kernel Name"), header.indexOf(DURATION)];
  const rows = Array.from({ length: count }, (_, at) =>
    (launches[at % launches.length] ?? [])
      .with(0, `${at}`)
      .with(1, `${run}`)
      .with(name, `kernel_${at}`)
      .with(duration, `${5000 + ((at * 37 * run) % 900)}`),
  );
  const line = (cells: string[]): string => `"${cells.map((cell) => cell.replaceAll('"', '""')).join('","')}"\n`;
  return write(path, [header, units, ...rows].map(line).join(""));
}

/** A data folder with 200 settings of three parameters: five timed runs of each, and one capture of all its counters. */
export function sweepProject(root: string): string {
  const folder = join(root, "data/0001-sweep");
  const axes = { tile: [8, 16, 24, 32, 48, 64, 96, 128], block: [64, 128, 256, 512, 1024], unroll: [1, 2, 4, 8, 16] };
  const run = readFileSync(`${IMAGING}/baseline-1920x1080-run2.csv`, "utf8");
  const counters = readFileSync(`${IMAGING}/baseline-1920x1080-run1.csv`, "utf8");
  write(join(folder, "run.yaml"), `title: Sweep\ndate: 2027-01-02\nparameters: ${JSON.stringify(axes)}\n`);
  const names = axes.tile.flatMap((tile) =>
    axes.block.flatMap((block) => axes.unroll.map((unroll) => `tile${tile}-block${block}-unroll${unroll}`)),
  );
  for (const [setting, name] of names.entries()) {
    write(join(folder, `${name}-full.csv`), counters);
    for (let at = 1; at <= 5; at++) {
      const factor = 1 + ((setting * 37) % 200) / 80 + at / 1000;
      const scaled = (_: string, label: string, ns: string): string =>
        label + Math.round(Number(ns.replaceAll(",", "")) * factor);
      write(join(folder, `${name}-run${at}.csv`), run.replace(/("gpu__time_duration.sum","ns",")([\d,]+)/g, scaled));
    }
  }
  return root;
}

/** One capture of an autotuner: 200 settings in NVTX ranges, with 100 launches in each. */
export function sweptRanges(path: string): string {
  const header = [
    "ID",
    "Push/Pop_Range",
    "Kernel Name",
    "Block Size",
    "Grid Size",
    "CC",
    "gpu__time_duration.sum [ns]",
  ];
  const rows = Array.from({ length: 20_000 }, (_, at) => {
    const setting = Math.floor(at / 100);
    const name = `BM=${16 * (1 + (setting % 10))} BN=${16 * (1 + Math.floor(setting / 10))}`;
    const range = `1 ""<default domain>:${name}:none:none:none:none:none:none""`;
    return [
      at,
      range,
      "matmul",
      "(256, 1, 1)",
      "(8192, 1, 1)",
      "9.0",
      50_000 + ((setting * 37) % 200) * 900 + (at % 7),
    ];
  });
  return write(path, [header, ...rows].map((cells) => `"${cells.join('","')}"\n`).join(""));
}

const PROSE = "The kernel `filter_rows` reads each line twice, so the second pass was moved next to the first. ".repeat(
  8,
);

/** A documentation tree of the size that a long-lived project has. */
export function tree(
  root: string,
  { generated, adrs, handWritten }: Record<"generated" | "adrs" | "handWritten", number>,
): string {
  const number = (value: number): string => String(value).padStart(4, "0");
  const body = (at: number): string =>
    `\n- **Status**: Accepted\n- **Workstream**: stream-${at % 90}\n\n${[
      "Context",
      "Decision",
      "Consequences",
      "References",
    ]
      .map(
        (title, part) =>
          `## ${title}\n\n${PROSE}See Research-${number(1 + ((at * 7 + part) % handWritten))} and ADR-${number(1 + ((at + part) % adrs))}.\n\n| a | b |\n| - | - |\n| 1 | 2 |\n`,
      )
      .join("\n")}`;
  for (let at = 1; at <= adrs; at++)
    write(
      join(root, `research/adr/${number(at)}-decision-${at}.md`),
      `# ADR-${number(at)}: Decision ${at}\n${body(at)}`,
    );
  for (let at = 1; at <= handWritten; at++)
    write(join(root, `research/${number(at)}-study-${at}.md`), `# Research-${number(at)}: Study ${at}\n${body(at)}`);
  for (let at = 1; at <= generated; at++) {
    const folder = join(root, `data/${number(1000 + at)}-digest-${at}`);
    write(
      join(folder, "run.yaml"),
      `title: Digest ${at}\ndate: 2027-01-02\nworkstream: stream-${at % 90}\n${adrs > 0 ? `adrs: [${at}]\n` : ""}`,
    );
    write(
      join(folder, "notes.md"),
      "## Question\n\nWhy does `demosaic` take {{demosaic.share}} of the time?\n\n## Findings\n\nIt diverges.\n",
    );
    cpSync(`${IMAGING}/baseline-1920x1080-run1.csv`, join(folder, "capture.csv"));
  }
  return root;
}

/** A digest of five runs for each day. Every run is its own process, and the kernels gain a tenth every 50 days. */
export function longHistory(root: string, digests: number): string {
  const runs = [1, 2, 3, 4, 5].map((run) =>
    readFileSync(`${IMAGING}/baseline-1920x1080-run${run}.csv`, "utf8").trimEnd().split("\n"),
  );
  for (let day = 1; day <= digests; day++) {
    const folder = join(root, `data/${String(day).padStart(4, "0")}-day-${day}`);
    const date = new Date(Date.UTC(2027, 0, day)).toISOString().slice(0, 10);
    write(join(folder, "run.yaml"), `title: Day ${day}\ndate: ${date}\n`);
    for (const [run, lines] of runs.entries()) {
      const rows = lines.map((line) => line.split('","'));
      const column = rows.find((row) => row.includes(DURATION))?.indexOf(DURATION) ?? -1;
      const scaled = (cell = ""): string =>
        String(Math.round(Number(cell.replaceAll(",", "")) * 0.9 ** Math.floor(day / 50)));
      const changed = rows.map((row) =>
        /^"\d/.test(row[0] ?? "") ? row.with(1, `${day}${run}`).with(column, scaled(row[column])) : row,
      );
      write(join(folder, `run${run}.csv`), `${changed.map((row) => row.join('","')).join("\n")}\n`);
    }
  }
  return root;
}

/** A source page over and over, with its kernels under new names each time if `renamed`. */
export function repeatedSource(sample: string, path: string, megabytes: number, renamed: boolean): string {
  const text = gunzipSync(readFileSync(sample)).toString();
  const copies = Array.from({ length: Math.ceil((megabytes * 1e6) / text.length) }, (_, at) =>
    renamed && at > 0 ? text.replace(/"Function Name","(?:void )?/g, `$&copy${at}_`) : text,
  );
  return write(path, copies.join(""));
}

/** One digest that compares `size` variants on `size` workloads, with one run of each. */
export function manyVariants(root: string, size: number): string {
  const names = (stem: string): string[] => Array.from({ length: size }, (_, at) => `${stem}${at}`);
  const folder = join(root, "data/0001-grid");
  const runs = manyRuns(join(root, "runs"), size * size);
  const yaml = `title: Grid\ndate: 2027-01-02\nbaseline: v0\nvariants: [${names("v")}]\nworkloads: [${names("w")}]\n`;
  write(join(folder, "run.yaml"), yaml);
  const sets = names("v").flatMap((variant) => names("w").map((workload) => `${variant}-${workload}`));
  for (const [at, set] of sets.entries()) {
    const run = readFileSync(runs[at] ?? "", "utf8").replace(/^("\d+",")\d+/gm, `$1${1000 + at}`);
    write(join(folder, `${set}-run1.csv`), run);
  }
  return root;
}

/** One digest whose notes are a table of 950 kB. */
export function longNotes(root: string): string {
  const row = "| `filter_rows` | reads each line twice | {{total.time}} |\n";
  write(join(root, "data/0001-notes/run.yaml"), "title: Notes\ndate: 2027-01-02\n");
  write(join(root, "data/0001-notes/run.csv"), readFileSync(`${IMAGING}/baseline-1920x1080-run2.csv`));
  write(join(root, "data/0001-notes/notes.md"), `| A | B | C |\n| - | - | - |\n${row.repeat(950_000 / row.length)}`);
  return root;
}
