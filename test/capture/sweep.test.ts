import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { delimiter } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { readSweep } from "../../src/capture/plan/parameters.js";
import { reproducer } from "../../src/capture/reproducer.js";
import { cli, fixture, folder } from "../helpers.js";

beforeEach(() => void vi.stubEnv("PATH", fixture("capture/bin") + delimiter + process.env.PATH));
afterEach(() => void vi.unstubAllEnvs());

const planned = async (...args) => (await folder().run("capture", "--dry-run", ...args)).out.trim().split("\n");
const GRID = ["--runs", "2", "--param", "tile=1,2", "--param", "block=8,9"];

describe("capture --param", () => {
  test.each([
    ["app", "cc1 8 9 cc2 8 9 9 8 cc1 9 8 8 9 cc2 8 9"],
    ["app{tile}", "cc1 8 9 cc2 8 9 9 8 9 8 8 9 8 9"],
  ])("a build of %s is made again only if another has overwritten it", async (program, order) => {
    const steps = await planned(...GRID, "--build", `cc{tile} -o ${program}`, "--", `./${program}`, "{block}");
    expect(steps.map((line) => /^cc\d|\d$/.exec(line)[0]).join(" ")).toBe(order);
  });

  test("a setting that fails is recorded, and tried again by --into", async () => {
    const place = folder();
    const writeCompiler = (script) => writeFileSync(place.path("cc"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    writeCompiler('[ $1 = 2 ] || { echo "$PWD/k.cu(3): error: too big"; exit 1; }');
    const sweep = [...GRID, "--build", "./cc {tile}", "--", "./app", "{block}"];
    const { code, err } = await place.run("capture", "--title", "X", ...sweep);
    expect([code, err.match(/skipping .*?:/g)]).toEqual([0, ["skipping tile1-block8, tile1-block9:"]]);
    expect(place.read("data/0001-x/run.yaml")).toMatch(
      /tile1-block9:\n +parameters: {tile: 1, block: 9}\n +description: "Failed to build: …\/k.cu\(3\): error: too big"/,
    );
    expect((await place.run("build")).code).toBe(0);
    writeCompiler("");
    await place.run("capture", "--into", "1", ...sweep);
    expect([place.has("data/0001-x/tile1-block9-run2.csv"), place.read("data/0001-x/run.yaml")]).toEqual([
      true,
      expect.not.stringContaining("Failed"),
    ]);
  });

  test("a crash under --into is recorded above a description that people wrote", async () => {
    const place = folder();
    const sweep = ["--budget", "0", "--param", "tile=1,2", "--", "./app", "{tile}"];
    await place.run("capture", "--title", "X", "--runs", "1", ...sweep);
    const yaml = "data/0001-x/run.yaml";
    place.write({ [yaml]: place.read(yaml).replace("{tile: 1}", "{tile: 1}\n    description: Mine") });
    vi.stubEnv("TROUBLE", "crash");
    await place.run("capture", "--into", "1", "--runs", "2", ...sweep);
    expect(place.read(yaml)).toMatch(/Failed to run: .*\s*Mine/);
    vi.stubEnv("TROUBLE", undefined);
    await place.run("capture", "--into", "1", "--runs", "2", ...sweep);
    expect([place.read(yaml).includes("Failed"), place.read(yaml).includes("Mine")]).toEqual([false, true]);
  });

  test("a setting that fails to run does not leave its neighbour a stale build", async () => {
    const place = folder();
    writeFileSync(place.path("cc"), "#!/bin/sh\necho $1 >built\n", { mode: 0o755 });
    writeFileSync(place.path("app"), "#!/bin/sh\n[ $1 = 8 ] && echo tile $(cat built)\n", { mode: 0o755 });
    await place.run(
      "capture",
      "--title",
      "X",
      ...GRID,
      "--build",
      "./cc {tile}",
      "--score",
      "tile",
      "--",
      "./app",
      "{block}",
    );
    const rows = place.read("data/0001-x/end-to-end.csv").match(/^tile.*/gm);
    expect(rows.map((row) => row[4] + row.at(-1))).toEqual(["11", "22", "22", "11"]);
  });

  test("a sweep in which nothing runs fails", async () => {
    vi.stubEnv("TROUBLE", "crash");
    const result = await folder().run("capture", "--param", "tile=1,2", "--", "./app", "{tile}");
    expect(result).toMatchObject({ code: 2, err: expect.stringContaining("no setting could be built and run") });
  });

  test("a value is one argument, and names are safe and distinct", async () => {
    const [first] = await planned("--param", "x=a b;$(c),d", "--", "./app", "{x}");
    expect(first).toMatch(/\.\/app 'a b;\$\(c\)'$/);
    expect(readSweep(["m=../a,Fast,fast", "l2=4"]).map(({ name }) => name)).toEqual([
      "m_.._a_1-l2_4",
      "m_Fast_2-l2_4",
      "m_fast_3-l2_4",
    ]);
  });

  test("--against takes the best setting of the workload", async () => {
    const { err } = await cli([
      "capture",
      "--against",
      "0011",
      "--workload",
      "2048",
      "--variant",
      "tile128-block256-0011",
      "--",
      "./app",
    ]);
    expect(err).toContain('"tile128-block256-0011" stands for the stored runs');
  });

  test("200 settings are planned", async () => {
    const values = (count) => Array.from({ length: count }, (_, at) => at).join();
    expect(
      await planned("--param", `a=${values(20)}`, "--param", `b=${values(10)}`, "--", "./app", "{a}", "{b}"),
    ).toHaveLength(200 * 4);
    expect(() => readSweep([`a=${values(30)}`, `b=${values(30)}`])).toThrow(/900 settings, over the limit/);
  });

  test.each([
    [["--param", "tile=1,2", "--", "./app", "{tiel}"], /no --param tiel is given.*tile/],
    [["--param", "tile=1,2", "--", "./app"], /--param tile would change nothing/],
    [["--param", "tile=1,,2", "--", "./app", "{tile}"], /give a name and its values/],
    [["--param", "n=1,2;id", "--", "sh", "-c", "./app {n}"], /would read the value "2;id"/],
    [["--param", "n=1,2", "--build", "cc {n} && ld", "--", "./app"], /uses no shell/],
    [["--fail-on", "slower", "--", "./app"], /go with --against/],
  ])("%j is refused", async (args, message) => {
    expect(await folder().run("capture", ...args)).toMatchObject({ code: 2, err: expect.stringMatching(message) });
  });

  test("a long reproducer is wrapped, and a shell reads the same words from it", () => {
    const args = [
      "--param",
      "TILE=16,32",
      "--pair",
      "a+b=c",
      "--build",
      `make TILE={TILE} ${"x".repeat(60)}`,
      "--",
      "env",
      "N={TILE}",
      "./app-{TILE}",
    ];
    const line = reproducer(["printf", "%s|", ...args]);
    expect(line.split("\n").map(({ length }) => length <= 102)).toEqual([true, true, true]);
    expect(spawnSync("sh", ["-c", line], { encoding: "utf8" }).stdout).toBe(`${args.join("|")}|`);
  });
});
