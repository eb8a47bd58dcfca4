import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { built, fixture, folder, project } from "../helpers.js";

const unzipped = (name) => gunzipSync(readFileSync(fixture(`diagnose/everyday/${name}.csv.gz`))).toString();
const [raw, source] = ["full.raw", "full.source"].map(unzipped);
const causesFrom = async (page) => {
  const { kernels } = await folder({ "raw.csv": raw, "source.csv": page }).json("report", "raw.csv", "source.csv");
  return Object.fromEntries(kernels.map(({ label, causes }) => [label, causes]));
};
const clean = await causesFrom(source);
const PRODUCT = clean.sgemm[0].lines[0];

describe("a source page", () => {
  test.each([
    ["with Windows line ends", (text) => text.replaceAll("\n", "\r\n")],
    ["in UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["of a source file with Windows line ends", (text) => text.replace(/^("\d+",".*?)(","-","-",)/gm, "$1\r$2")],
    ["of a Windows build", (text) => text.replaceAll("/src/kernels/", "C:\\Users\\dev\\kernels\\")],
    ["with every instruction inlined twice", (text) => text.replace(/^"","","0x.*\n/gm, "$&$&")],
    ["with every launch repeated", (text) => text + text],
  ])("%s gives the same causes and lines", async (_, save) => {
    expect(await causesFrom(save(source))).toEqual(clean);
  });

  test("never names a toolkit header, a brace or a folder of the build machine", () => {
    const lines = Object.values(clean).flatMap((causes) => causes.flatMap((cause) => cause.lines));
    expect(new Set(lines.map(({ file }) => file))).toEqual(new Set(["everyday.cu"]));
    expect(lines.filter(({ text }) => !/\w/.test(text))).toEqual([]);
  });

  test.each([
    [
      "cut off in a row",
      [raw, source.slice(0, source.indexOf('"0x', 5000) + 60)],
      /`source\.csv` is not used.*cut off/,
    ],
    ["of another program", [raw.replace(/"(?=\w+\()/g, '"other_'), source], /none of the kernels/],
    [
      "without counts",
      [raw, '"Kernel Name","k",\n"Address","Source","# Samples"\n"0x1","MOV","1"\n'],
      /counts no instructions.*--set full/,
    ],
    ["as text", [raw, "Address Source\n0x1 MOV\n"], /no table of instructions.*--csv/],
  ])("%s is left out of the report, which says why", async (_, [rawText, page], message) => {
    const { code, out } = await folder({ "raw.csv": rawText, "source.csv": page }).run(
      "report",
      "raw.csv",
      "source.csv",
    );
    expect([code, out]).toEqual([0, expect.stringMatching(message)]);
  });

  test("alone is refused with the command for the raw page", async () => {
    const { err } = await folder({ "source.csv": source }).run("report", "source.csv");
    expect(err).toMatch(/source page has no times.*--page raw/);
  });
});

describe("in a digest", () => {
  const digest = (files) =>
    project({
      capture: raw,
      "data/0734-blur/source.csv": source,
      yaml: "commit: 0123abc\n",
      "kernels/everyday.cu": "",
      "ncu-digest.yaml": "repository: https://example.com/team/app\n",
      ...files,
    });

  test("a line is relative to the project, links to the digest's commit, and can be cited", async () => {
    const page = await built(digest({ notes: "See {{sgemm.line}}, which is {{sgemm.lineText}}." }));
    const place = `kernels/everyday.cu:${PRODUCT.line}`;
    expect(page).toContain(
      `[\`${place}\`](https://example.com/team/app/blob/0123abc/kernels/everyday.cu#L${PRODUCT.line})`,
    );
    expect(page).toContain(`See \`${place}\`, which is \`${PRODUCT.text}\`.`);
  });

  test("quoted source stays text", async () => {
    const hostile = source.replaceAll(PRODUCT.text, "s = a | b; // `<script>alert(1)</script>` {{x}}");
    const page = await built(digest({ "data/0734-blur/source.csv": hostile }));
    expect(page).toContain("<code>s &#61; a &#124; b");
    expect(page).not.toContain("<script>");
  });
});

test("a header's instructions go to the line that calls it", async () => {
  const pages = ["raw", "source"].map((page) => fixture(`diagnose/tensor/wmma.${page}.csv.gz`));
  const [direct, staged] = (await folder().json("report", ...pages)).kernels;
  const shares = ({ causes }) => causes[0].lines.map(({ line, share }) => [line, Math.round(share / 10)]).sort();
  expect(shares(direct)).toEqual([
    [19, 5],
    [20, 5],
  ]);
  expect(shares(staged).map(([line]) => line)).toEqual([49, 50]);
});
