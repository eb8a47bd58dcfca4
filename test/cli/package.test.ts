import { spawnSync } from "node:child_process";
import { join } from "node:path";
import Ajv from "ajv";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { parse } from "yaml";
import * as api from "../../src/index.js";
import { cli, fixture, folder, json, ROOT, shipped, textOf } from "../helpers.js";

const node = (args, options = {}) => spawnSync(process.execPath, args, { cwd: ROOT, encoding: "utf8", ...options });
const validator = (name) =>
  new Ajv({ allowUnionTypes: true }).compile(JSON.parse(textOf(join(ROOT, `schemas/${name}.schema.json`))));

test("the committed pages are current, in any locale and time zone", () => {
  const { status, stderr } = node(["dist/cli.cjs", "build", "--check"], {
    env: { LC_ALL: "tr_TR.UTF-8", TZ: "Pacific/Kiritimati" },
  });
  expect([status, stderr]).toEqual([0, ""]);
});

test("the bundled command reads standard input", () => {
  expect(node(["dist/cli.cjs", "report", "-"], { input: textOf(fixture("input/raw.csv")) }).stdout).toContain(
    "3 launches of 3 kernels",
  );
});

test("every command's help has an example, and bad usage exits with 2", async () => {
  const commands = (await cli(["--help"])).out.match(/^ {2}(?!help)[a-z]+(?= )/gm).map((name) => name.trim());
  expect(commands).toHaveLength(12);
  for (const name of commands) expect((await cli([name, "--help"])).out).toContain(`Example:\n  ncu-digest ${name}`);
  for (const args of [[], ["bulid"], ["report"], ["compare"], ["report", "a.csv", "--format", "xml"]])
    expect((await cli(args)).code).toBe(2);
});

test("the published schemas fit real input and output", async () => {
  const [run, config, report, compare, history] = ["run", "config", "report", "compare", "history"].map(validator);
  const errorsOf = (validate, data) => (validate(data) ? [] : validate.errors);
  for (const path of globSync("data/*/run.yaml", { cwd: ROOT, absolute: true }))
    expect(errorsOf(run, parse(textOf(path)))).toEqual([]);
  expect([
    run({ title: "x" }),
    run({ title: "x", date: "y", titel: "z" }),
    config({ index: false, thresholds: { roof: 75 } }),
  ]).toEqual([false, false, true]);
  for (const name of ["0001-kernel-zoo", "0002-transformer-step", "0003-imaging-baseline", "0011-matrix-product-sweep"])
    expect(errorsOf(report, await json(["report", shipped(name)]))).toEqual([]);
  for (const name of ["0004-tiled-blur", "0012-pipelined-projection", "0013-gradient-norm-without-waiting"])
    expect(errorsOf(compare, await json(["compare", shipped(name)]))).toEqual([]);
  expect(errorsOf(history, JSON.parse(node(["dist/cli.cjs", "history", "--format", "json"]).stdout))).toEqual([]);
});

test("the API refuses bad input with an InputError", async () => {
  const file = fixture("input/raw.csv");
  expect(() => api.occupancy({ cc: "8.9", threads: 128, registers: -5 })).toThrow(api.InputError);
  await expect(api.report(file, { thresholds: { rooof: 1 } })).rejects.toThrow(api.InputError);
  await expect(api.build({ root: join(ROOT, "nowhere") })).rejects.toThrow(api.InputError);
  expect((await api.compare(file, file, { thresholds: { margin: undefined } })).data.margin).toBe(2);
});

test("without MkDocs, site says how to install it", () => {
  expect(
    node([join(ROOT, "dist/cli.cjs"), "site", "build"], { cwd: folder().root, env: { PATH: "" } }).stderr,
  ).toContain("pip install mkdocs-material");
});
