import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_THRESHOLDS } from "../../src/diagnose/thresholds.js";
import { allColumns, repeatedColumns, wantedColumns } from "../../src/input/csv/fast-path.js";
import { parseRow } from "../../src/input/csv/parse.js";
import { plainNumber, readNumber } from "../../src/input/text/numbers.js";
import { renderAnalysis } from "../../src/pages/markdown/page.js";
import { readRun } from "../../src/profile/read-run.js";
import { analyse } from "../../src/study/analysis.js";
import { InputError } from "../../src/support/errors.js";
import { fixture, quoted, read, textOf } from "../helpers.js";

fc.configureGlobal({ seed: 734, numRuns: 150 });

const from = (characters, maxLength, minLength = 0) =>
  fc.string({ unit: fc.constantFrom(...characters), minLength, maxLength });

const launches = fc.array(
  fc.record({
    name: fc.constantFrom("blur", "void k<float, 3>(const T1 *, int)", 'f("x");|', "é_核"),
    blocks: fc.integer({ min: 1, max: 99_999 }),
    us: fc.integer({ min: 100, max: 999_999_999 }).map((hundredths) => hundredths / 100),
    compute: fc.integer({ min: 0, max: 10_000 }).map((hundredths) => hundredths / 100),
    cycles: fc.integer({ min: 1, max: 2e9 }),
  }),
  { minLength: 1, maxLength: 6 },
);

const METRICS = [
  ["cycles", "Elapsed Cycles", "gpc__cycles_elapsed.max", "cycle", 0],
  ["us", "Duration", "gpu__time_duration.sum", "us", 2],
  ["compute", "Compute (SM) Throughput", "sm__throughput.avg.pct_of_peak_sustained_elapsed", "%", 2],
];
const IDENTITY = ["ID", "Kernel Name", "Block Size", "Grid Size"];
const identity = ({ name, blocks }, id) => [id, name, "(128, 1, 1)", `(${blocks}, 1, 1)`];

const TABLES = {
  details: (all, cell) => [
    [...IDENTITY, "Section Name", "Metric Name", "Metric Unit", "Metric Value"],
    ...all.flatMap((launch, id) =>
      METRICS.map((metric) => [...identity(launch, id), "S", metric[1], metric[3], cell(launch, metric)]),
    ),
  ],
  raw: (all, cell) => [
    [...IDENTITY, ...METRICS.map((metric) => metric[2])],
    [...IDENTITY.map(() => ""), ...METRICS.map((metric) => metric[3])],
    ...all.map((launch, id) => [...identity(launch, id), ...METRICS.map((metric) => cell(launch, metric))]),
  ],
  gui: (all, cell) => [
    [
      "ID",
      "Function Name",
      "Block Size [block]",
      "Grid Size",
      ...METRICS.map((metric) => `${metric[2]} [${metric[3]}]`),
    ],
    ...all.map((launch, id) => [...identity(launch, id), ...METRICS.map((metric) => cell(launch, metric))]),
  ],
  transposed: (all, cell) => {
    const rows = TABLES.gui(all, cell);
    return rows[0].map((_, column) => rows.map((row) => row[column]));
  },
};

function textPage(all, cell) {
  const ruler = `    ${"-".repeat(30)} ${"-".repeat(11)} ${"-".repeat(20)}`;
  const row = (label, unit, value) => `    ${label.padEnd(30)} ${unit.padStart(11)} ${value.padStart(20)}`;
  const tables = all.flatMap((launch) => [
    `  ${launch.name} (${launch.blocks}, 1, 1)x(128, 1, 1), Context 1, Stream 7, Device 0, CC 9.0`,
    ...[ruler, row("Metric Name", "Metric Unit", "Metric Value"), ruler],
    ...METRICS.map((metric) => row(metric[1], metric[3], cell(launch, metric))),
    ...[ruler, ""],
  ]);
  return ["[1] app@host", ...tables];
}

const spreadsheet = (delimiter) => (cells) =>
  cells
    .map((cell) => (String(cell).includes(delimiter) || String(cell).includes('"') ? quoted([cell]) : cell))
    .join(delimiter);

test("a profile written in any form and locale reads back equal", async () => {
  const saving = fc.record({
    form: fc.constantFrom(...Object.keys(TABLES), "text"),
    locale: fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN"),
    useGrouping: fc.boolean(),
    row: fc.constantFrom(quoted, spreadsheet(","), spreadsheet(";"), spreadsheet("\t")),
    ending: fc.constantFrom("\n", "\r\n"),
    encoding: fc.constantFrom("utf8", "utf16le"),
    chunk: fc.integer({ min: 4, max: 500 }),
  });
  await fc.assert(
    fc.asyncProperty(launches, saving, async (all, { form, locale, useGrouping, row, ending, encoding, chunk }) => {
      const cell = (launch, [key, , , , decimals]) =>
        launch[key].toLocaleString(locale, { useGrouping, minimumFractionDigits: decimals });
      const lines = form === "text" ? textPage(all, cell) : TABLES[form](all, cell).map(row);
      const bytes = Buffer.from(`\ufeff${lines.join(ending)}${ending}`, encoding);
      const chunks = Array.from({ length: Math.ceil(bytes.length / chunk) }, (_, at) =>
        bytes.subarray(at * chunk, (at + 1) * chunk),
      );
      const { kernels } = await readRun({ name: "capture", bytes: chunks });
      expect(kernels.reduce((count, kernel) => count + kernel.launches, 0)).toBe(all.length);
      for (const kernel of kernels) {
        const own = all.filter(({ name, blocks }) => name === kernel.name && blocks === kernel.grid[0]);
        const total = (of) => own.reduce((sum, launch) => sum + of(launch), 0);
        expect(kernel.totalNs).toBeCloseTo(
          total(({ us }) => us * 1000),
          2,
        );
        expect(kernel.metrics.cycles).toBeCloseTo(total(({ cycles }) => cycles) / own.length, 2);
        expect(kernel.metrics.compute).toBeCloseTo(total(({ us, compute }) => us * compute) / total(({ us }) => us), 6);
      }
    }),
  );
});

test("a damaged capture gives a page or a clear error", async () => {
  const samples = [
    "live-stdout.csv",
    "raw.csv",
    "summary.csv",
    "excel-semicolons.csv",
    "text-page.txt",
    "nvtx.csv",
  ].map((name) => textOf(fixture(`input/${name}`)).slice(0, 40_000));
  const cut = fc.record({
    at: fc.double({ min: 0, max: 1, noNaN: true }),
    length: fc.constantFrom(0, 1, 3, 200, 1e6),
    insert: from('",;\n0-9e.( \0', 4),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...samples),
      fc.array(cut, { minLength: 1, maxLength: 4 }),
      async (sample, cuts) => {
        const damaged = cuts.reduce(
          (text, { at, length, insert }) =>
            text.slice(0, at * text.length) + insert + text.slice(at * text.length + length),
          sample,
        );
        const run = await read(damaged).catch((error) => error);
        if (run instanceof Error) {
          expect(run).toBeInstanceOf(InputError);
          expect(run.file).toBe("capture.csv");
          return;
        }
        const analysis = analyse(
          [{ variant: "", workload: "", runs: [run], counters: [], sourcePages: [], declared: {} }],
          {
            thresholds: DEFAULT_THRESHOLDS,
            columns: [],
            overrides: [],
            experiment: null,
          },
        );
        expect(renderAnalysis(analysis)).not.toMatch(/NaN|Infinity|undefined/);
      },
    ),
    { numRuns: 300 },
  );
});

test.each([
  [",", true],
  [",", false],
  [";", false],
  ["\t", false],
  ["|", false],
])("a pre-filter gives csv-parse's cells, or leaves the line to it (%j, quoted: %s)", (delimiter, isQuoted) => {
  const row = fc.array(
    fc.oneof({ weight: 5, arbitrary: fc.constantFrom("a", "") }, { weight: 1, arbitrary: from(`a" ${delimiter}`, 4) }),
    { minLength: 4, maxLength: 7 },
  );
  const written = isQuoted ? quoted : spreadsheet(delimiter);
  const line = fc
    .tuple(row, fc.nat(isQuoted ? 60 : 20), fc.constantFrom("", "", "", '"', delimiter, " ", "x"))
    .map(([cells, at, slip]) => written(cells).slice(0, at) + slip + written(cells).slice(at));
  const taken = [0, 0, 0];
  fc.assert(
    fc.property(fc.array(line, { maxLength: 30 }), (lines) => {
      // They remember earlier lines, so each sees the whole sequence.
      const filters = [
        [wantedColumns({ delimiter, quoted: isQuoted }, 6, [3], 2), [0, 1, 3, 5]],
        [repeatedColumns(delimiter, 6, 2, 4), [0, 1, 2, 3, 4, 5]],
        ...(isQuoted ? [[allColumns, [0, 1, 2, 3, 4, 5, 6]]] : []),
      ];
      for (const text of lines) {
        for (const [which, [filter, columns]] of filters.entries()) {
          const cells = filter(text);
          if (!cells) continue;
          taken[which]++;
          const expected = parseRow(text, delimiter);
          expect(columns.map((at) => cells[at] ?? "")).toEqual(columns.map((at) => expected[at] ?? ""));
        }
      }
    }),
    { numRuns: 400 },
  );
  expect(Math.min(...taken.slice(0, isQuoted ? 3 : 2))).toBeGreaterThan(100);
});

test("the pre-filter serves any number of wanted columns", () => {
  const cells = Array.from({ length: 2000 }, (_, at) => `${at}`);
  const filter = wantedColumns({ delimiter: ",", quoted: true }, cells.length, [...cells.keys()], 2);
  expect(filter(quoted(cells))).toEqual(cells);
});

test("a whole capture reads the same with the pre-filter as without", async () => {
  for (const name of ["live-stdout.csv", "raw.csv", "summary.csv", "details-all.csv", "nvtx.csv"]) {
    const text = textOf(fixture(`input/${name}`));
    // An indented line is not plainly ncu's, so csv-parse reads it.
    expect(await read(text.replace(/^"/gm, ' "'))).toEqual(await read(text));
  }
});

test("the short cut for numbers agrees with the full reading", () => {
  fc.assert(
    fc.property(from("01900,.", 12), (text) => {
      const { point, comma } = readNumber(text);
      expect([-1, point]).toContain(plainNumber(text, true));
      if (point !== undefined && comma !== undefined && point !== comma) expect(plainNumber(text, false)).toBe(-1);
    }),
    { numRuns: 3000 },
  );
});
