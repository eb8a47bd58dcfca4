import { describe, expect, test } from "vitest";
import { built, project, RUN_YAML, rawPage } from "../helpers.js";
import { other, TREE } from "../records/sample-tree.js";

describe("the pull request summary", () => {
  async function committed(files) {
    const place = project(files);
    await built(place);
    for (const args of [
      ["init", "-b", "main"],
      ["add", "."],
      ["commit", "-m", "base"],
    ])
      place.git(...args);
    return place;
  }

  test("says what changed, and which ADRs rest on it", async () => {
    const place = await committed({
      ...TREE,
      ...other(),
      yaml: "adrs: 0743\n",
      capture: rawPage([{ ns: 10_000, compute: 90, memory: 10 }]),
    });
    expect((await place.run("summary", "--base", "main")).out).toBe("");
    place.write({
      "data/0734-blur/capture.csv": rawPage([{ ns: 5000, compute: 10, memory: 90 }]),
      "data/0900-new/run.yaml": RUN_YAML,
      "data/0900-new/a.csv": rawPage([{ ns: 5 }]),
    });
    place.remove("data/0800-next");
    const { out } = await place.run("summary", "--base", "main");
    expect(out.match(/^###.*/gm)).toEqual([
      "### Research-0734: Blur (changed)",
      "### Research-0900: Blur (new)",
      "### Research-0800: Next (removed)",
    ]);
    expect(out).toContain("| `k` | class | compute-bound | memory-bound |\n| – | kernel time | 10.0 µs | 5.00 µs |");
    expect(out).toMatch(/ADRs that rest on it: ADR-0743 Cut registers[\s\S]*\*\*Out of date\*\*/);
    expect(place.git("diff", "--cached")).toBe("");
  });

  const runs = (id, ns, yaml) => ({
    [`data/${id}/run.yaml`]: `title: Step\ndate: 2027-02-0${id[3]}\n${yaml}`,
    ...Object.fromEntries(
      [0, 1, 2, 3].map((at) => [`data/${id}/run${at}.csv`, rawPage([{ name: "blur", ns: ns + 10 * at }], ns + at)]),
    ),
  });

  test.each([
    [23_000, 1],
    [10_001, 0],
  ])("leads with a kernel that lost its adopted speed, and the gate agrees (%i ns)", async (ns, code) => {
    const place = (await committed(runs("0801-fast", 10_000, "status: Accepted\n"))).write(runs("0802-next", ns, ""));
    const { out } = await place.run("summary", "--base", "main");
    expect(/^## .*\n\n### Slower.*\n\n- Research-0802: `blur`.*2.3× slower.*Research-0801/.test(out)).toBe(code === 1);
    expect((await place.run("build", "0802", "--fail-on", "slower")).code).toBe(code);
  });

  test("says when a digest has an earlier one's kernels and could not be compared with it", async () => {
    const gpu = "hardware: {gpu: NVIDIA H200}\n";
    const place = (await committed(runs("0801-fast", 10_000, gpu))).write(runs("0802-next", 23_000, ""));
    const reason = /Research-0802 \(unnamed GPU.*has the kernels of Research-0801 \(NVIDIA H200/;
    expect((await place.run("summary", "--base", "main")).out).toMatch(reason);
    expect((await place.run("build", "0802", "--fail-on", "slower")).err).toMatch(reason);
    const { out } = await place.write(runs("0802-next", 23_000, gpu)).run("summary", "--base", "main");
    expect([out.includes("Not compared"), out.includes("2.3× slower")]).toEqual([false, true]);
  });

  test.each([
    ["is on another GPU", runs("0802-next", 23_000, "hardware: {gpu: NVIDIA L4}\n")],
    [
      "reuses its runs",
      {
        "data/0802-next/run.yaml": `${RUN_YAML.replace("2027-01", "2027-03")}variants: {old: {captures: ../0801-fast/run*.csv}, new: {captures: ../0801-fast/run*.csv}}\n`,
      },
    ],
  ])("raises no doubt about a digest that %s", async (_, files) => {
    const place = (await committed(runs("0801-fast", 10_000, "hardware: {gpu: NVIDIA H200}\n"))).write(files);
    expect((await place.run("summary", "--base", "main")).out).toMatch(/^## .*\n\n### Research-0802/);
  });

  test("does not blame a branch that only analyses again for a loss that its base had", async () => {
    const place = await committed({ ...runs("0801-fast", 10_000, ""), ...runs("0802-next", 23_000, "") });
    await built(place.write({ "ncu-digest.yaml": "thresholds: { margin: 3 }\n" }));
    expect(place.git("status", "--short")).toContain("0802-next/history.txt");
    expect((await place.run("summary", "--base", "main")).out).not.toContain("Slower than");
  });

  test("reports a supersession, and the ADRs that it puts in doubt", async () => {
    const place = await committed({ ...TREE, yaml: "adrs: 0743\n" });
    const { out } = await place.write(runs("0802-next", 5000, "supersedes: 0734\n")).run("summary", "--base", "main");
    expect(out).toMatch(/Research-0734: Blur is now \*\*superseded\*\* by Research-0802.*ADR-0743 Cut registers/);
  });

  test("stays under GitHub's limit", async () => {
    const place = await committed({});
    for (let at = 1; at <= 130; at++)
      place.write({
        [`data/${at}-d/run.yaml`]: `title: ${"界".repeat(200)}\ndate: 2027-01-02`,
        [`data/${at}-d/a.csv`]: rawPage([{ ns: 5 }]),
      });
    const { out } = await place.run("summary", "--base", "main");
    expect(Buffer.byteLength(out)).toBeLessThan(65_536);
    expect(out).toMatch(/\d+ more digests changed/);
  });

  test("an unknown base is explained", async () => {
    expect(await (await committed({})).run("summary", "--base=--output=x")).toMatchObject({
      code: 2,
      err: expect.stringContaining("fetch-depth: 0"),
    });
  });
});
