import { renameSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { built, folder, RUN_YAML, rawPage } from "../helpers.js";

// A disk that refuses one name, since permissions do not hold root back.
vi.mock("node:fs", async (original) => {
  const fs = await original();
  const refused = Object.assign(new Error(), { code: "EACCES", errno: -13 });
  const renameSync = (from, to) => {
    if (to.endsWith("0666-mine.md")) throw refused;
    fs.renameSync(from, to);
  };
  return { ...fs, renameSync };
});

const digest = (id, ns, yaml = "", notes = "") => ({
  [`data/${id}/run.yaml`]: RUN_YAML.replace("Blur", id.slice(5)) + yaml,
  [`data/${id}/a.csv`]: rawPage([{ ns }]),
  [`data/${id}/notes.md`]: notes,
});
const MINE = digest("0008-mine", 5000);
const THEIRS = digest("0008-theirs", 7000);
const NOTES = "data/0020-sum/notes.md";
const SUM = "research/0020-sum.md";
const citing = (notes, yaml = "") => digest("0020-sum", 1000, yaml, notes);

function commit(place) {
  place.git("add", ".");
  place.git("commit", "-m", "work");
}

describe("renumber", () => {
  test.each([
    ["8", "0030"],
    ["0008:tiled", "0030:tiled"],
    ["0008-mine", "0030-mine"],
  ])("makes a reproducer that was captured against %s name %s", async (before, after) => {
    const yaml = (name) =>
      `reproducer: |-\n  ncu-digest capture --save \\\n    --against ${name} --runs 8 -- ./app 8\n`;
    const place = folder({ ...MINE, ...citing("", yaml(before)) });
    await place.run("renumber", "0008", "0030");
    expect(place.read("data/0020-sum/run.yaml")).toContain(yaml(after));
  });

  test("moves the folder, page and assets, and rewrites only what refers to them", async () => {
    const notes = (n) =>
      `\ufeff{{${n}:total.time}}, {{ Research-${n}-mine:total.time }}, Research-${n}'s, Research-${n}-style.\r\n` +
      `[Research-${n}](../../research/${n}-mine.md) ![x](../../research/assets/${n}-mine/own.png) \`data/${n}-mine/a.csv\`\r\n` +
      "ADR-0008, [a](../../research/adr/0008-mine.md), `Research-0008`, 0008 µs, https://example.com/data/0008-mine/\r\n";
    const yaml = (n) =>
      `captures: ../${n}-mine/a.csv # kept\nadrs: [0008, 0008-mine]\nrelated: ["${n}", ADR-0008]\nsummarises:\n  - ${n}-mine\nstatus: Superseded by ${n}\n`;
    const place = folder({
      ...MINE,
      ...citing(notes("0008"), yaml("0008")),
      "research/assets/0008-mine/own.png": "png",
      "research/adr/0008-mine.md": "# Mine\n\nSee Research-0008.\n",
    });
    await built(place, SUM);
    const { code, out, err } = await place.run("renumber", "8", "31");
    expect([code, err]).toEqual([0, ""]);
    expect(out).toContain("left alone:\n  research/adr/0008-mine.md\n");
    expect(place.read(NOTES)).toBe(notes("0031"));
    expect(place.read("data/0020-sum/run.yaml")).toContain(yaml("0031"));
    expect(["research/0008-mine.md", "research/assets/0031-mine/own.png"].map(place.has)).toEqual([false, true]);
    expect(await place.run("build", "--check")).toMatchObject({ code: 0, err: "" });
  });

  test.each([
    [["0008-mine", "20"], "taken by data/0020-sum"],
    [["0008-mine", "8"], "already has"],
    [["0008-mine", "x"], "not a number"],
    [["0008", "9"], "may mean 0008-mine or 0008-theirs"],
    [["0008-mine", "9"], "research/assets/0009-mine: this is in the way"],
  ])("refuses %j and changes nothing", async (args, message) => {
    const assets = { "research/assets/0008-mine/x": "", "research/assets/0009-mine/x": "" };
    const place = folder({ ...MINE, ...THEIRS, ...citing("Research-0008-mine"), ...assets });
    expect(await place.run("renumber", ...args)).toMatchObject({ code: 2, err: expect.stringContaining(message) });
    expect([place.has("data/0008-mine"), place.read(NOTES)]).toEqual([true, "Research-0008-mine"]);
  });

  test("keeps the links of hand-written digests, of this repository's addresses and of an odd folder name", async () => {
    const links = (n) =>
      `[Research-${n}](${n}-mine.md#summary), [data](https://example.com/a/b/tree/main/data/${n}_mine)\n`;
    const place = folder({
      ...digest("0008_mine", 5000),
      ...citing("", "captures: ../0008_mine/a.csv\n"),
      "ncu-digest.yaml": "repository: https://example.com/a/b\noverviews: site\n",
      "research/0002-old.md": `# Research-0002: Old\n\n${links("0008")}`,
      "research/adr/0001-a.md": "# A\n\n[Research-0008](../0008-mine.md)\n",
    });
    await built(place, SUM);
    expect(await place.run("renumber", "8", "9")).toMatchObject({ code: 0, err: "" });
    expect(place.read("research/0002-old.md")).toContain(links("0009"));
    expect(place.read("research/adr/0001-a.md")).toContain("0008-mine");
    expect(JSON.parse((await place.run("site", "pages")).out)["research/adr/0001-a.md"]).toContain("(../0009-mine.md)");
  });

  test("undoes everything when a step fails", async () => {
    const place = folder({ ...MINE, ...citing("Research-0008") });
    await built(place, SUM);
    const { code } = await place.run("renumber", "8", "666");
    expect([code, place.has("data/0008-mine"), place.read(NOTES)]).toEqual([2, true, "Research-0008"]);
  });

  test("tells from Git which of two branches a number meant", async () => {
    const place = folder(citing("a\n\nb\n\nc\n"));
    place.git("init", "-b", "main");
    commit(place);
    place.git("checkout", "-b", "mine");
    commit(place.write({ ...MINE, [NOTES]: "{{0008:total.time}}\n\nb\n\nc\n" }));
    place.git("checkout", "main");
    commit(place.write({ ...THEIRS, [NOTES]: "a\n\nb\n\n{{0008:total.time}}\n" }));
    place.git("merge", "--no-commit", "mine");
    expect(await place.run("renumber", "0008-mine", "9")).toMatchObject({ code: 0, err: "" });
    expect(place.read(SUM)).toContain("5.00 µs\n\nb\n\n7.00 µs");
  });

  const adr = (name) => ({ [`research/adr/${name}.md`]: "# A\n\nSee Research-0008.\n" });
  const evidence = (place) =>
    [...place.read("research/decisions.md").matchAll(/^\| .*adr\/(.*?)\.md.*\((.*?)\.md\)/gm)].map(
      ([, a, b]) => `${a} ${b}`,
    );

  test("keeps each ADR with the digest that it meant, without Git and through another renumbering", async () => {
    const place = folder(citing(""));
    place.git("init", "-b", "main");
    commit(place);
    place.git("checkout", "-b", "mine");
    commit(place.write({ ...MINE, ...adr("0001-a") }));
    place.git("checkout", "main");
    commit(place.write({ ...THEIRS, ...adr("0002-b") }));
    place.git("merge", "--no-edit", "mine");
    expect(await place.run("renumber", "0008-mine", "9")).toMatchObject({ code: 0, err: "" });
    place.remove(".git");
    await place.write(adr("0003-later")).run("renumber", "9", "10");
    expect(evidence(place)).toEqual(["0003-later 0008-theirs", "0002-b 0008-theirs", "0001-a 0010-mine"]);
    expect(await place.run("build", "--check")).toMatchObject({ code: 0, err: "" });
  });

  test("shows an ADR's number as unknown until somebody settles it", async () => {
    const place = folder({ ...MINE, ...THEIRS, ...adr("0001-a") });
    expect((await place.run("renumber", "0008-mine", "9")).out).toContain(
      "renumbered.txt:2: 0008 unknown research/adr",
    );
    expect(evidence(place)).toEqual([]);
    expect(place.read("research/decisions.md")).toContain("cites Research-0008, a number that two digests had");
    const settled = place.read("data/renumbered.txt").replace(" unknown ", " 0009-mine ");
    await place.write({ "data/renumbered.txt": settled }).run("build");
    expect(evidence(place)).toEqual(["0001-a 0009-mine"]);
  });

  test("tells from the last build what a number meant", async () => {
    const place = folder({ ...THEIRS, ...citing("{{0008:total.time}}") });
    await built(place, SUM);
    expect(await place.write(MINE).run("renumber", "0008-mine", "9")).toMatchObject({ code: 0, err: "" });
    expect(place.read(NOTES)).toBe("{{0008:total.time}}");
  });

  test("lists what it cannot tell, and no build guesses either", async () => {
    const place = folder(MINE);
    await place.run("build");
    place.write({ ...THEIRS, ...citing("Research-0008-mine\n{{0008:total.time}}") });
    expect((await place.run("renumber", "0008-mine", "9")).out).toContain(`${NOTES}:2: {{0008:total.time}}`);
    expect(place.read(NOTES)).toBe("Research-0009-mine\n{{0008:total.time}}");
    for (const _ of [1, 2]) expect((await place.run("build")).code).toBe(2);
  });

  test("is shown as a move in the summary", async () => {
    const place = folder({
      ...MINE,
      "research/adr/0001-a.md": "# A\n\nResearch-0008\n",
      "README.md": "data/0008-mine",
    });
    await place.run("build");
    place.git("init", "-b", "main");
    commit(place);
    expect((await place.run("renumber", "8", "9")).out).toContain("  research/adr/0001-a.md\n  README.md\nThe pages");
    const { out } = await place.run("summary", "--base", "main");
    expect(out.match(/^###.*/gm)).toEqual(["### Research-0009: mine (moved from `0008-mine`)"]);
    expect(out).toMatch(/No class, cause, verdict or key figure changed[\s\S]*ADR-0001/);
  });
});

describe("a number that changes hands without renumber", () => {
  test.each([
    ["{{0008:total.time}}", ""],
    ["Research-0008", ""],
    ["", "related: 8\n"],
  ])("stops the build at %j %j until it is settled", async (notes, yaml) => {
    const place = folder({ ...MINE, ...citing(notes, yaml), "research/adr/0001-a.md": "# A\n\nResearch-0008\n" });
    const page = await built(place, SUM);
    expect((await place.write(THEIRS).run("build")).err).toMatch(/data\/0020-sum\/.*(?:may mean|ambiguous)/);
    renameSync(place.path("data/0008-mine"), place.path("data/0009-mine"));
    place.remove("research/0008-mine.md");
    for (const _ of [1, 2]) {
      const { code, err } = await place.run("build");
      expect([code, err]).toEqual([
        2,
        expect.stringContaining("was Research-0008-mine, which is now Research-0009-mine"),
      ]);
      expect(err).toContain("research/adr/0001-a.md: Research-0008 now leads to research/0008-theirs.md");
    }
    expect(place.read(SUM)).toBe(page);
    expect(await built(place.write(citing("{{0008-theirs:total.time}}")), SUM)).toContain("7.00 µs");
  });
});
