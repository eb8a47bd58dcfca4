import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { figurePicker, printedFigure } from "../../src/capture/printed-figures.js";
import { reproducer } from "../../src/capture/reproducer.js";
import { built, fixture, folder, PAGE, project, ROOT, RUN_YAML, rawPage, textOf } from "../helpers.js";

beforeEach(() => void vi.stubEnv("PATH", fixture("capture/bin") + delimiter + process.env.PATH));
afterEach(() => void vi.unstubAllEnvs());

const AB = ["capture", "--title", "X", "--runs", "1", "--variant", "baseline", "--variant", "tiled"];
const DATA = "data/0001-x";

const shell = (place, script, ...args) =>
  spawnSync("bash", ["-c", script, "-", process.execPath, join(ROOT, "dist/cli.cjs"), ...args], {
    cwd: place.root,
    encoding: "utf8",
  });
const stored = (place) =>
  readdirSync(place.path(DATA))
    .map((name) => name + (name.endsWith(".gz") ? gunzipSync : String)(readFileSync(place.path(`${DATA}/${name}`))))
    .join("\n");

describe("a full disk", () => {
  test("keeps the old page", async () => {
    const place = project();
    const page = await built(place);
    place.write({ "data/0734-blur/notes.md": "Words. ".repeat(3000) });
    const { status, stderr } = shell(place, 'ulimit -f 8; exec "$@"', "build");
    expect([status, stderr, place.read(PAGE)]).toEqual([2, expect.stringContaining("could not be written"), page]);
    expect(readdirSync(place.path("research")).join()).not.toContain(".tmp");
  });

  test("fails a report on standard output, and a new digest", () => {
    const place = folder();
    const report = shell(place, 'ulimit -f 1; exec "$@" >out.md', "report", fixture("input/raw.csv"));
    expect([report.status, report.stderr]).toEqual([2, expect.stringContaining("standard output")]);
    expect(shell(place, 'ulimit -f 1; exec "$@"', "new", "X", fixture("input/raw.csv")).status).toBe(2);
    expect(place.has(DATA)).toBe(false);
  });
});

describe("capture", () => {
  test("keeps every counter, and kernels whose names are paths", async () => {
    const names = ["/a/k", "/b/k", "/home/ada/k", "/home/bob/k", "net/home/conv"];
    const place = folder({ "in.csv": rawPage(names.map((name) => ({ name, ns: 5 }))) });
    vi.stubEnv("REPLAY", "in.csv");
    await place.run("capture", "--title", "X", "--", "./app");
    const { kernels } = await place.json("report", DATA);
    expect(kernels.map(({ name }) => name).sort()).toEqual(["/a/k", "/b/k", "net/home/conv", "~/k", "~2/k"]);

    place.remove(DATA);
    vi.stubEnv("REPLAY", fixture("input/raw.csv"));
    await place.run("capture", "--title", "X", "--all-counters", "--", "./app");
    const counters = (text) => text.match(/"\w+__[\w.]+"/g);
    expect(counters(stored(place))).toEqual(counters(textOf(fixture("input/raw.csv"))));
  });

  test.each([
    ["2", "inconclusive"],
    ["3", "faster"],
  ])("a kill at profile %s leaves the comparison", async (at, verdict) => {
    vi.stubEnv("TROUBLE", "SIGKILL");
    vi.stubEnv("TROUBLE_AT", at);
    const place = folder();
    expect(shell(place, 'TMPDIR=$PWD exec "$@"', ...AB, "--", "./{variant}").signal).toBe("SIGKILL");
    expect((await place.json("compare", DATA)).total.verdict).toBe(verdict);
  });

  test.each([
    [["-k", "blur", "--", "env", "TZ=UTC", "./{variant}", "3"], true],
    [["--", "./app", "{variant}"], false],
    [["-c10", "--", "./{variant}"], false],
    [["--launch-sk=2", "--", "./{variant}"], false],
  ])("%j is the same work: %s", async (args, same) => {
    const place = folder();
    await place.run(...AB, ...args);
    expect(place.read(`${DATA}/run.yaml`).includes("sameWork: true")).toBe(same);
  });

  test("figures keep their digits", () => {
    const pick = figurePicker([printedFigure("sum", "score")]);
    const printed = ["18446744073709551615", "2.00", "1.234,50", "0xffffffffffffffff", "nan\nsum 1"];
    expect(printed.flatMap((text) => pick(`sum ${text}`)).join(" ")).toBe(
      "18446744073709551615 2.00 1234.50 18446744073709551615 nan",
    );
  });

  test("a bare checksum is read whole, and a nan later in a list fails a score", () => {
    const pick = figurePicker([printedFigure("sum", "score")]);
    const printed = ["3fa9c2", "a3fa9c", "00012e456", "42dB", "41 FAILED", "123e10", "1.5 2 nan"];
    expect(printed.flatMap((text) => pick(`sum ${text}`)).join(" ")).toBe("4172226 10746524 1238102 42 41 123e10 nan");
    expect(() => pick("sum 3Zq9")).toThrow(/3Zq9, which is not a number/);
  });

  test("a nan long before a good score is stored, and the reproducer is printed", async () => {
    const place = folder();
    writeFileSync(place.path("app"), "#!/bin/sh\necho score nan; seq 400000; echo score 1\n", { mode: 0o755 });
    const { out } = await place.run(...AB, "--score", "score", "--", "./app", "{variant}", "--token", "hunter2");
    expect(place.read(`${DATA}/end-to-end.csv`)).toMatch(/^tiled,,1,[\d.]+,nan$/m);
    expect(out).toContain("./app {variant} --token '…'");
    expect(out + stored(place)).not.toContain("hunter2");
  });
});

describe("the reproducer", () => {
  test.each([
    [["--end-to-end", "env FOO=hunter2 ./app --api-key 'x hunter2'", "--"]],
    [["--end-to-end=./app --password=hunter2", "--"]],
    [["--variant", "a=--token hunter2", "--"]],
    [["--workload", "a=hunter2", "--", "./app", "--token", "{workload}"]],
    [["--", "env", "APIKEY=hunter2", "db=hunter2", "./app"]],
    [["--", "sh", "-c", "TZ=UTC DB='x hunter2' ./app;FOO=hunter2 ./b"]],
    [["--", "./app", "postgres://me:hun@hunter2@db/x", "https://a.example/x?n=1&sig=hunter2"]],
    [["--", "./app", "-H", "Authorization: Bearer hunter2", '{"apiKey": "hunter2"}', "-u", "me:hunter2"]],
    [["--", "./app", "from-hunter2-env"]],
  ])("hides the secret in %j", (args) => {
    vi.stubEnv("MY_TOKEN", "from-hunter2-env");
    expect(reproducer(args)).not.toContain("hunter2");
  });

  test("keeps what is harmless", () => {
    const line = "--workload HD=1920 -- env CUDA_VISIBLE_DEVICES=1 ./app --max-tokens 128 n=4 {workload}";
    expect(reproducer(line.split(" "))).toBe(line);
  });
});

describe("new", () => {
  const encodings = { "": (text) => text, ".gz": gzipSync, ".txt": (text) => Buffer.from(`\ufeff${text}`, "utf16le") };

  test.each([
    ["live-stdout.csv", "gpu17.example.com", ".gz"],
    ["excel-semicolons.csv", "titan", ".txt"],
    ["text-page.txt", "titan", ""],
    ["summary.csv", "gpu17", ""],
    ["raw.csv", "titan", ""],
  ])("cleans %s from %s%s and loses no figure", async (form, host, suffix) => {
    const text = `Running on ${host} in C:\\Users\\Ada L\\x and /home/ada\n${textOf(fixture(`input/${form}`))}`;
    const name = form + suffix;
    const place = folder({ [name]: encodings[suffix](text.replaceAll("127.0.0.1", host)) });
    expect((await place.run("new", "X", name)).err).toBe("");
    expect(stored(place)).not.toMatch(/gpu17|titan|\bada\b|\/home\//i);
    expect((await place.json("report", DATA)).kernels).toEqual((await place.json("report", name)).kernels);
  });

  test("a host that is called like a kernel leaves the kernel alone", async () => {
    const place = folder({ "a.csv": textOf(fixture("input/raw.csv")).replaceAll("127.0.0.1", "small_grid") });
    await place.run("new", "X", "a.csv");
    expect(stored(place)).toContain('"(host)","small_grid"');
  });
});

describe("patterns", () => {
  const study = (yaml, names) =>
    folder({
      [`${DATA}/run.yaml`]: RUN_YAML + yaml,
      ...Object.fromEntries(names.map((name, at) => [`${DATA}/${name}`, rawPage([{ ns: 1000 + at }], at + 1)])),
    });

  test("a file goes to its own variant, and a backup to none", async () => {
    const own = ["unroll-run1.csv", "unroll-full.csv", "unroll-full-run1.csv", "unroll-full-full.csv"];
    const place = study("variants: [unroll, unroll-full]\nbaseline: unroll\n", [...own, "unroll-run1.csv.bak"]);
    const page = await built(place, "research/0001-x.md");
    expect(page.match(/`unroll[\w-]*\.csv[.\w]*`/g).sort()).toEqual(own.map((name) => `\`${name}\``).sort());
  });

  test("a glob reads a linked file, and names a broken link or a linked folder", async () => {
    const place = study('captures: "**/run*.csv"\n', ["run1.csv", "kept/other.csv"]);
    symlinkSync("kept/other.csv", place.path(`${DATA}/run2.csv`));
    expect(await built(place, "research/0001-x.md")).toContain("run2.csv");
    symlinkSync("gone.csv", place.path(`${DATA}/run3.csv`));
    expect((await place.run("build")).err).toContain("run3.csv: this is a broken link");
    symlinkSync("kept", place.path(`${DATA}/more`));
    expect((await place.run("build")).err).toContain("does not search linked folders");
  });
});
