import { describe, expect, test } from "vitest";
import { fixture, read, textOf } from "../helpers.js";

const form = (name) => textOf(fixture(`input/${name}`));
const eachLine = (change) => (text) => text.split("\n").map(change).join("\n");
const wrappedAt = (width) => eachLine((line) => line.match(new RegExp(`.{1,${width}}`, "g"))?.join("\n") ?? "");
const figures = async (text) =>
  (await read(text)).kernels.map(({ name, grid, block, launches, totalNs, metrics }) => ({
    name,
    shape: [grid, block],
    launches,
    totalNs,
    metrics,
  }));

const PASTES = {
  "in a Markdown fence": (text) => `Here is my profile:\n\n\`\`\`console\n${text}\`\`\`\nWhy is it slow?\n`,
  "in a quotation": eachLine((line) => `> ${line}`),
  "indented further": eachLine((line) => `    ${line}`),
  "without indentation": eachLine((line) => line.trim()),
  "with single spaces": eachLine((line) => line.trim().replace(/ +/g, " ")),
  "with no-break spaces": (text) => text.replaceAll("  ", "\u00a0 "),
  "with blank lines between": (text) => text.replaceAll("\n", "\n\n"),
  "in colour": eachLine((line) => `\x1b[32m${line}\x1b[0m`),
  "from a CI log": eachLine((line) => `2026-03-04T10:20:30.1234567Z ${line}`),
  "from mpirun": eachLine((line) => `[1,0]<stdout>:${line}`),
  "from srun": eachLine((line) => `0: ${line}`),
  "from a notebook": (text) => JSON.stringify({ outputs: [{ text: text.split(/(?<=\n)/) }] }, null, 1),
};

describe.each([
  "wrapped-kernel-line.txt",
  "nvtx.txt",
  "nvtx-summary.txt",
  "nsys-grid-block.txt",
  "nsys-cut-names.txt",
  "nvprof-imported-api.txt",
  "nvprof-imported-nvtx.txt",
])("%s", (name) => {
  test.each(Object.entries(PASTES))("%s", async (_, pasted) => {
    expect(await figures(pasted(form(name)))).toEqual(await figures(form(name)));
  });
});

describe.each(["text-page.txt", "live-stdout.csv", "raw.csv"])("%s", (name) => {
  const keepsRows = ([how]) => !/blank lines/.test(how) && (name.endsWith(".txt") || !/spaces/.test(how));
  test.each(Object.entries(PASTES).filter(keepsRows))("%s", async (_, pasted) => {
    expect(await figures(pasted(form(name)))).toEqual(await figures(form(name)));
  });
});

test.each(["text-page.txt", "nsys-grid-block.txt", "nsys-cut-names.txt", "nvprof-imported-nvtx.txt"])(
  "%s, wrapped at any width, reads the same or is refused",
  async (name) => {
    const times = async (text) =>
      (await figures(text)).map(({ name, shape, launches, totalNs }) => [
        name.replaceAll(" ", ""),
        shape,
        launches,
        totalNs,
      ]);
    const whole = await times(form(name));
    for (let width = 40; width <= 200; width++) {
      const result = await times(wrappedAt(width)(form(name))).catch((error) => error.name);
      if (result !== "InputError") expect([width, result]).toEqual([width, whole]);
    }
  },
);

describe("a kernel's line", () => {
  const NAME = "void filters::blur_rows<float, 3>(const float *, float *, int)";
  const LINE = `  ${NAME} (64, 32, 1)x(16, 8, 1), Context 1, Stream 7, Device 0, CC 8.6`;
  const table = form("no-kernel-line.txt");

  test("may be wrapped anywhere", async () => {
    for (let at = 3; at < LINE.length; at++) {
      const line = `${LINE.slice(0, at)}\n${LINE.slice(at)}\n`;
      const { kernels } = await read(`the program's output\n${line}${table}${line}${table}`);
      expect([at, kernels]).toMatchObject([at, [{ grid: [64, 32, 1], block: [16, 8, 1], cc: "8.6", launches: 2 }]]);
      expect(kernels[0].name.replaceAll(" ", "")).toBe(NAME.replaceAll(" ", ""));
    }
  });

  test("is not joined to the next launch", async () => {
    expect((await figures(form("wrapped-kernel-line.txt"))).map(({ name, totalNs }) => [name, totalNs])).toEqual([
      ["step_a(float *, int)", 90_000],
      ["step_b(float *, int)", 30_000],
    ]);
  });

  test("may be missing from the first launch", async () => {
    const { kernels, notices } = await read(table);
    expect([kernels[0].name, kernels[0].totalNs, notices]).toEqual([
      "unnamed_kernel",
      889_000,
      [{ id: "unnamed-kernel" }],
    ]);
  });

  test("is refused when it is missing later, or has lost its start", async () => {
    await expect(read(`${LINE}\n${table}${table}`)).rejects.toThrow(/:15: .*kernel line is missing/);
    await expect(read(`${LINE.slice(LINE.indexOf("float *, int"))}\n${table}`)).rejects.toThrow(/only a part/);
  });
});

test("a text page whose rows cannot be found is refused", async () => {
  await expect(read(eachLine((line) => `job§ ${line}`)(form("text-page.txt")))).rejects.toThrow(/no metric/);
});

test("an excerpt of a few rows is read", async () => {
  const excerpt =
    "blur (8, 1, 1)x(32, 1, 1), Context 1, Stream 7\n...\n  Duration      usecond     12.50\n  Waves Per SM   0.25\n";
  expect(await figures(excerpt)).toMatchObject([{ name: "blur", totalNs: 12_500, metrics: { waves: 0.25 } }]);
});
