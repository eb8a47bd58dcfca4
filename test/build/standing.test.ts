// Pages of this release, and those that a release after it would meet.
import { describe, expect, test, vi } from "vitest";
import { restamped } from "../../src/records/stamp.js";
import { loadStudy } from "../../src/study/from-folder.js";
import { built, folder, RUN_YAML, rawPage } from "../helpers.js";

vi.mock("../../src/study/from-folder.js", { spy: true });

const [A, B] = ["research/0001-a.md", "research/0002-b.md"];
const ADR = "research/adr/0001-rule.md";
const capture = (ns, compute = 90) => rawPage([{ ns, compute, memory: 100 - compute }]);

async function twoDigests(config = "") {
  const place = folder({
    "ncu-digest.yaml": config,
    [ADR]: "# ADR-0001: Rule\n\n- **Status**: Proposed\n",
    "data/0001-a/run.yaml": `${RUN_YAML}adrs: [0001]\n`,
    "data/0001-a/run1.csv": capture(10_000),
    "data/0001-a/notes.md": "See Research-0005.\n",
    "data/0002-b/run.yaml": `${RUN_YAML}captures: ../lent/run*.csv\n`,
    "data/0002-b/notes.md": "Before, it was {{0001:k.class}}.\n",
    "data/lent/run1.csv": capture(7000),
  });
  await built(place, A);
  return place;
}

async function analysedBy(place, ...args) {
  loadStudy.mockClear();
  await place.run("build", ...args);
  return loadStudy.mock.calls.map(([, { folder }]) => folder.number);
}

const madeBy = (place, release, change = (text) => text) => {
  for (const path of [A, "research/assets/0001-a/figures.txt"])
    place.write({ [path]: restamped(change(place.read(path)).replace(/"release":"[^"]+"/, `"release":"${release}"`)) });
  return place;
};

test("a build of one digest also updates the pages that cite its figures", async () => {
  const place = (await twoDigests()).write({ "data/0001-a/run1.csv": capture(10_000, 10) });
  await place.run("build", "0001");
  expect(place.read(B)).toContain("Before, it was memory-bound.");
  expect((await place.run("build", "--check")).code).toBe(0);
});

test("an error that stops several digests is spelt out once", async () => {
  const place = (await twoDigests()).write({ "data/0001-a/run.yaml": "title: [\n" });
  const { code, err } = await place.run("build");
  expect([code, err.match(/not valid YAML/g).length]).toEqual([2, 1]);
  expect(err).toContain("data/0002-b: not built, because of the error in data/0001-a/run.yaml.");
});

test("a missing record gets a suggestion for a misspelt slug, and none for a number", async () => {
  const place = await twoDigests();
  const errorFor = async (yaml) => (await place.write({ "data/0001-a/run.yaml": RUN_YAML + yaml }).run("build")).err;
  expect(await errorFor("related: [0005]\n")).toContain("Research-0005 does not exist.\n");
  expect(await errorFor("adrs: [0007-other-topic]\n")).toContain("ADR-0007-other-topic does not exist.\n");
  expect(await errorFor("adrs: [rul]\n")).toContain('Did you mean "rule"?');
  expect((await place.run("build", "0005")).err).toContain('no data folder for "0005".\n');
});

test("a supersession reaches a digest that sums up others on the site alone", async () => {
  const [place, sum] = [await twoDigests("overviews: site\n"), "research/0003-sum.md"];
  await built(place.write({ "data/0003-sum/run.yaml": `${RUN_YAML}summarises: [0001, 0002]\n` }), sum);
  const before = place.read(sum);
  place.write({ "data/0004-d/run.yaml": `${RUN_YAML}supersedes: 0001\n`, "data/0004-d/a.csv": capture(9000) });
  await built(place, A);
  expect([place.read(sum), (await place.run("build", "--check")).code]).toEqual([before, 0]);
  expect(JSON.parse((await place.run("site", "pages")).out)[sum]).toMatch(
    /Date \| Status \|\n.*--- \|\n.*0001-a.* \| Superseded by \[Research-0004\]\(0004-d.md\) \|\n.*0002-b.* \| Active \|\n/,
  );
});

test("the templates in ncu-digest's own repository are no input", async () => {
  const place = (await twoDigests()).write({
    "package.json": '{ "name": "ncu-digest" }',
    "templates/terms.hbs": "Ours\n",
  });
  expect(await analysedBy(place)).toEqual([]);
});

describe("a plain build", () => {
  test.each([
    ["nothing", {}, []],
    ["a file that no digest reads", { "data/0001-a/scratch.py": "x", "data/lent/other.csv": "x" }, []],
    ["line endings", { "data/0001-a/run1.csv": capture(10_000).replaceAll("\n", "\r\n") }, []],
    ["a figure that nobody cites", { "data/0001-a/run1.csv": capture(11_000) }, ["0001"]],
    ["a figure that is cited", { "data/0001-a/run1.csv": capture(10_000, 10) }, ["0001", "0002"]],
    ["a further borrowed run", { "data/lent/run2.csv": capture(7100) }, ["0002"]],
    ["a linked ADR's status", { [ADR]: "# ADR-0001: Rule\n\n- **Status**: Accepted\n" }, ["0001"]],
    ["a record that a mention waited for", { "research/0005-e.md": "# Research-0005: E\n" }, ["0001"]],
    ["a template", { "templates/terms.hbs": "Ours\n" }, ["0001", "0002"]],
    ["a threshold", { "ncu-digest.yaml": "thresholds: { roof: 95 }\n" }, ["0001", "0002"]],
  ])("after a change to %s analyses what the check would find stale, and no more", async (_, files, analysed) => {
    const place = (await twoDigests()).write(files);
    expect(await analysedBy(place)).toEqual(analysed);
    expect((await place.run("build", "--check")).code).toBe(0);
  });

  test("gives a digest that sums up others the same page, whether their figures are stored or fresh", async () => {
    const place = await twoDigests();
    await built(place.write({ "data/0003-sum/run.yaml": `${RUN_YAML}summarises: [0001, 0002]\n` }), A);
    expect((await place.run("build", "--check")).code).toBe(0);
  });

  test("restores a missing asset", async () => {
    const place = await twoDigests();
    place.remove("research/assets/0001-a/figures.txt");
    expect(await analysedBy(place)).toEqual(["0001"]);
  });

  test("tells of a speed that moved and of a rule that is no longer met", async () => {
    const yaml = (fps) =>
      `${RUN_YAML}variants: [baseline, next]\ntarget: 1.3x\nendToEnd: { name: fps, better: higher, values: { baseline: [600, 601, 602], next: [${fps}, ${fps + 1}, ${fps + 2}] } }\n`;
    const place = folder({ "data/0001-a/run.yaml": yaml(900) });
    await built(place, A);
    const { out } = await place.write({ "data/0001-a/run.yaml": yaml(700) }).run("build");
    expect(out).toMatch(/target goes from met to not met[\s\S]*next: fps goes from 901.0 to 701.0/);
  });

  test("tells a conclusion that new data changes", async () => {
    const { out } = await (await twoDigests()).write({ "data/0001-a/run1.csv": capture(10_000, 10) }).run("build");
    expect(out).toMatch(
      /`k`: class goes from compute-bound to memory-bound[\s\S]*ADR-0001 Rule \(Proposed\)\n.*data\/0002-b\/notes.md:1/,
    );
  });
});

test("the check proves a page that a plain build would skip, and says how to mend it", async () => {
  const place = await twoDigests();
  place.write({ [A]: restamped(place.read(A).replace("compute-bound", "flawless")) });
  expect(await place.run("build", "--check")).toMatchObject({
    code: 1,
    err: expect.stringContaining('"ncu-digest build 0001"'),
  });
  await place.run("build", "0001");
  expect(place.read(A)).not.toContain("flawless");
});

describe("a page of another release", () => {
  test.each(["0.2.9", "0.3.0-rc.1", "10.0.0"])("stands if %s made it, and is cited as it stands", async (release) => {
    const place = madeBy(await twoDigests(), release, (text) => text.replaceAll("compute-bound", "balanced"));
    const page = place.read(A);
    const { out } = await place.run("build");
    expect(out).toContain(release === "10.0.0" ? "a newer release" : "an older release");
    expect([place.read(A), (await place.run("build", "--check")).code]).toEqual([page, 0]);
    expect(place.read(B)).toContain("Before, it was balanced.");
  });

  test("is not made worse by an older program, unless forced", async () => {
    const place = madeBy(await twoDigests(), "10.0.0");
    expect(await analysedBy(place, "--refresh")).toEqual(["0002"]);
    place.write({ "data/0001-a/notes.md": "New.\n" });
    expect(await place.run("build")).toMatchObject({
      code: 2,
      err: expect.stringContaining("release 10.0.0 made its page"),
    });
    await place.run("build", "--force");
    expect(place.read(A)).toContain("New.");
  });
});

describe("with the overviews left to the site", () => {
  test("a new digest and an ADR's status touch no other page, and the site shows both", async () => {
    const place = await twoDigests("overviews: site\n");
    place.write({
      [ADR]: "# ADR-0001: Rule\n\n- **Status**: Accepted\n",
      "research/adr/0002-more.md": "# ADR-0002: More\n\nResearch-0002\n",
      "data/0003-c/run.yaml": `${RUN_YAML}related: [0001]\n`,
      "data/0003-c/a.csv": capture(5000),
    });
    expect((await place.run("build")).out).toBe("wrote research/0003-c.md\n3 digests up to date.\n");
    expect((await place.run("build", "--check")).code).toBe(0);
    const site = JSON.parse((await place.run("site", "pages")).out);
    expect(site[A]).toMatch(/: Rule \(Accepted\)\n- \[Research-0003\].*cites this digest\n\n\[Kernel history\]/);
    expect(site[B]).toContain("- **ADRs**: [ADR-0002](adr/0002-more.md)");
    expect(site["research/index.md"]).toContain("0003-c.md");
    expect(Object.keys(site)).toEqual(expect.arrayContaining(["research/decisions.md", "research/history.md"]));
  });

  test("the pages that were committed are removed", async () => {
    const place = (await twoDigests()).write({ "ncu-digest.yaml": "overviews: site\n" });
    expect((await place.run("build")).out).toContain("removed research/index.md");
    expect([place.has("research/history.md"), (await place.run("build", "--check")).code]).toEqual([false, 0]);
  });
});
