// What ncu's versions, its GUI and job launchers print that a report must survive.
import { expect, test } from "vitest";
import { cli, fixture, folder, json, quoted, read } from "../helpers.js";

const fault = (name) => fixture(`input/faults/${name}`);
const table = (...rows) => `${rows.map(quoted).join("\n")}\n`;
const withColumn = (name, unit) =>
  table(["ID", "Kernel Name", "gpu__time_duration.sum", name], ["", "", "us", unit], [0, "k", "2.5", "1980"]);

test.each(["1/s", "1/us", "%/Kbyte", "sector/nsecond", "2x", "furlong"])(
  "the unit %s on a metric that we do not use changes nothing",
  async (unit) => {
    const run = await read(withColumn("l1tex__other.avg.per_second", unit));
    expect([run.kernels[0].totalNs, run.notices]).toEqual([2500, []]);
  },
);

test("a metric that we use, in a unit that we do not know, is left out and named", async () => {
  const { code, out } = await folder({ "a.csv": withColumn("dram__bytes.sum", "furlong") }).run("report", "a.csv");
  expect([code, out]).toEqual([0, expect.stringMatching(/no unit that can be read for `dram__bytes.sum`/)]);
});

test("a table of NUMA affinity inside a details page is passed over", async () => {
  const row = (name, unit, value) => [0, "k", "Light", name, unit, value];
  const page = table(
    ["ID", "Kernel Name", "Section Name", "Metric Name", "Metric Unit", "Metric Value"],
    row("Duration", "us", "2.5"),
    ["GPU ID", "GPU Name", "CPU Affinity"],
    [0, "NVIDIA RTX A4500", "0-15"],
    row("Registers Per Thread", "", 32),
  );
  expect((await read(page)).kernels[0]).toMatchObject({ totalNs: 2500, metrics: { registers: 32 } });
});

test("a range's name may hold colons, and stand again as its message", async () => {
  const range = '971  "CCCL:cub::DeviceScan:none:none:none:none:REGISTERED:cub::DeviceScan" ';
  const header = ["ID", "thread Domain:Push/Pop_Range:PL_Type", "Kernel Name", "gpu__time_duration.sum"];
  expect((await read(table(header, ["", "", "", "ns"], [0, range, "k", 5]))).ranges[0].name).toBe("cub::DeviceScan");
});

test("a report from 2019, which has no units, is said to be too old", async () => {
  expect((await cli(["report", fault("old-report-no-units.csv")])).err).toMatch(/2019 or before/);
});

test("ranks that take turns in one log are read apart", async () => {
  const { kernels } = await json(["report", fault("mpi-chunks.txt")]);
  expect(kernels.map(({ label, totalNs }) => `${label} ${totalNs}`)).toEqual(["relax 900000", "pack_halo 10000"]);
});

test("a name that the GUI shortened is read whole", async () => {
  const { kernels } = await json(["report", fault("gui-dotted-name.csv")]);
  expect(kernels[0].name).toBe("gather_rows(const float *, float *)");
});

test.each([
  ["source-2022-4", { source: "lines", causes: [{ lines: [{ line: 7, text: "out[i] = in[i * 32];" }] }] }],
  ["source-unopened", { source: "lines", causes: [{ lines: [{ line: 7, text: null }] }] }],
  ["gui-source-pair", { source: "opcodes" }],
])("the source page of %s is read", async (name, expected) => {
  const { kernels } = await json(["report", fault(`${name}/app.csv`), fault(`${name}/app.source.csv`)]);
  expect(kernels[0]).toMatchObject(expected);
});

test("a text summary may start with the GPU's attributes, and have rows without a label", async () => {
  const ruler = "    ----------------- ----------- ------- ------- -------";
  const text = [
    ...["[7] app@host", "  Device 0, CC 8.6", "  Metric Name             Metric Unit Metric Value"],
    ...["  ----------------------- ----------- ------------", "  device__attribute_chip                       370", ""],
    ...["    k(int) (8, 1, 1)x(256, 1, 1), Invocations 2", ruler],
    ...["    Metric Name       Metric Unit Minimum Maximum Average", ruler],
    ...[
      "                             inst   65.00   65.00   65.00",
      "                                    65.00   65.00   65.00",
    ],
    ...["    Duration                   us    2.00    4.00    3.00", ruler, ""],
  ];
  expect((await read(text.join("\n"))).kernels).toMatchObject([{ name: "k(int)", launches: 2, totalNs: 6000 }]);
});

test("a program's own output does not make its capture a source page", async () => {
  const place = folder({ "a.csv": `# Source image: in.png\nAddress source is ready\n${withColumn("x__y", "")}` });
  expect((await place.json("report", "a.csv")).launches).toBe(1);
});
