import { expect, test } from "vitest";
import { fixture, folder, quoted, rawPage, read, textOf } from "../helpers.js";

const page = async (content) => (await folder({ "a.csv": content }).run("report", "a.csv")).out;
const HEADER = [
  "ID",
  "Process ID",
  "Kernel Name",
  "Grid Size",
  "Device",
  "Section Name",
  "Metric Name",
  "Metric Unit",
  "Metric Value",
];
const LAUNCHES = Array.from({ length: 1500 }, (_, id) => ({
  name: ["load", "blur", "add"][id % 3],
  ns: 1000 + ((id * 37) % 900),
}));
const details = LAUNCHES.flatMap(({ name, ns }, id) => [
  [id, 1, name, "(8, 1, 1)", 0, "Light", "Duration", "ns", ns],
  [id, 1, name, "(8, 1, 1)", 0, "Launch", "Registers Per Thread", "", 32],
]);
const table = (rows) => `${[HEADER, ...rows].map(quoted).join("\n")}\n`;

test.each(["Kernel Name", "Metric Name", "Metric Value"])(
  "a details page sorted by %s reads the same",
  async (label) => {
    const at = HEADER.indexOf(label);
    const run = await read(table(details.toSorted((a, b) => String(b[at]).localeCompare(String(a[at])))));
    const original = await read(table(details));
    const facts = ({ kernels, fingerprint, notices }) => [
      kernels.map(({ key, launches, totalNs, metrics, followers }) => [key, launches, totalNs, metrics, followers]),
      fingerprint,
      notices,
    ];
    expect(facts(run)).toEqual(facts(original));
    expect([...run.kernels[0].followers]).toEqual([[run.kernels[1].key, 500]]);
  },
);

test("a raw page in reverse reads the same", async () => {
  const [header, units, ...rows] = rawPage(LAUNCHES).trimEnd().split("\n");
  expect(await read([header, units, ...rows.toReversed()].join("\n"))).toEqual(await read(rawPage(LAUNCHES)));
});

test("each of several GPUs shows its time", async () => {
  const rows = [5000, 7000, 1000].map((ns, id) => [id, 1, "k", "(8, 1, 1)", id % 2, "Light", "Duration", "ns", ns]);
  expect(await page(table(rows))).toMatch(/GPU `0` has 6.0+ µs in 2 launches and GPU `1` has 7.0+ µs in 1 launch/);
});

test("a capture whose counters are all n/a says so", async () => {
  expect(await page(textOf(fixture("input/all-missing.csv")))).toMatch(/is `n\/a`.*permission/);
  expect((await read(rawPage([{ ns: 5, dram: "n/a" }]))).notices).toEqual([]);
});

test("a warning about metrics is shown only if we use one of them", async () => {
  const notices = async (names) =>
    (await read(`==WARNING== Unable to access the following 2 metrics: ${names}.\n${rawPage([{ ns: 5 }])}`)).notices;
  expect(await notices("ctc__rx_bytes.sum, ctc__tx_bytes.sum")).toEqual([]);
  expect(await notices("ctc__rx_bytes.sum, dram__bytes.sum")).toMatchObject([{ id: "profiler" }]);
});
