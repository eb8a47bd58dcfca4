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
