// Projects as releases 0.1.0 and 0.2.0 left them.
import { cpSync } from "node:fs";
import { globSync } from "tinyglobby";
import { describe, expect, test } from "vitest";
import { restamped } from "../../src/records/stamp.js";
import { built, fixture, folder, RUN_YAML, rawPage } from "../helpers.js";

const [FIRST, SECOND] = ["research/0001-baseline.md", "research/0002-tiled.md"];
const NOTES = "data/0002-tiled/notes.md";
const edit = (place, path, change) => place.write({ [path]: change(place.read(path)) });
const digestFiles = (place) =>
  Object.fromEntries(
    globSync("research/{0*.md,assets/0*/*}", { cwd: place.root }).map((path) => [path, place.read(path)]),
  );
const next = (yaml = "", notes = "") => ({
  "data/0003-next/run.yaml": RUN_YAML + yaml,
  "data/0003-next/a.csv": rawPage([{ ns: 5 }]),
  "data/0003-next/notes.md": notes,
});
const isRebuilt = (place, path) => place.read(path).includes("ncu-digest record 3");

function commit(place) {
  place.git("add", "-A");
  place.git("commit", "-m", "work");
  return place;
}

describe.each(["0.1.0", "0.2.0"])("a project of %s", (release) => {
  function copied() {
    const place = folder();
    cpSync(fixture(`build/release-${release}`), place.root, { recursive: true });
    return place;
  }

  /** `change` makes the pages say what today's analysis does not, as a release with other rules would have. */
  function committed(change = (page) => page) {
    const place = copied();
    for (const path of [FIRST, SECOND]) edit(place, path, (page) => restamped(change(page)));
    place.git("init", "-b", "main");
    return commit(place);
  }
  const inconclusive = (page) => page.replaceAll("faster", "inconclusive");

  test.each([
    ["in Git", committed],
    ["without Git", copied],
  ])("stands byte for byte %s, and passes the check before and after a build", async (where, make) => {
    const place = make();
    const before = digestFiles(place);
    expect((await place.run("build", "--check")).code).toBe(0);
    const { code, out, err } = await place.write(next("related: [0001]\n")).run("build");
    expect([code, err]).toEqual([0, ""]);
    expect(out).toContain(`Left as reviewed: 2 digests from an older release (${release})`);
    expect(out.includes("can go unseen")).toBe(where === "without Git");
    expect(digestFiles(place)).toMatchObject(before);
    expect(place.read("research/index.md")).toMatch(
      /0002-tiled.md.*tiled is .*faster.*\n.*0001-baseline.md.*`\w.*of the time/,
    );
    expect(place.read("research/history.md")).toContain("0002-tiled.md");
    expect((await place.run("build", "--check")).code).toBe(0);
  });

  test.each([
    [
      "line endings",
      (place) =>
        globSync("**", { cwd: place.root }).map((path) => edit(place, path, (text) => text.replaceAll("\n", "\r\n"))),
    ],
    ["a file that it does not read", (place) => commit(place.write({ "data/0002-tiled/todo.org": "x" }))],
    ["a setting of other pages", (place) => commit(place.write({ "ncu-digest.yaml": "overviews: site\n" }))],
    ["the index's template", (place) => place.write({ "templates/index.hbs": "# Ours\n" })],
    ["an ADR", (place) => edit(place, "research/adr/0001-tile.md", (text) => text.replace("Tile", "Do not tile"))],
    [
      "an edit that was undone",
      (place) => commit(edit(commit(edit(place, NOTES, (text) => `${text}More`)), NOTES, (text) => text.slice(0, -4))),
    ],
  ])("stands through a change to %s", async (_, change) => {
    const place = committed();
    change(place);
    expect((await place.run("build")).code).toBe(0);
    expect([isRebuilt(place, FIRST), isRebuilt(place, SECOND)]).toEqual([false, false]);
  });

  const run = "data/0002-tiled/tiled-run3.csv";
  test.each([
    ["an uncommitted edit", (place) => edit(place, NOTES, (text) => text.replace(" See ADR-0001.", ""))],
    ["a committed capture", (place) => commit(place.write({ [run]: place.read(run).replace("\n", "\n\n") }))],
    ["a deleted run", (place) => place.remove(run)],
    ["an untracked run", (place) => place.write({ [run.replace("3.", "4.")]: place.read(run) })],
    [
      "notes edited where Git cannot tell",
      (place) => edit(place, NOTES, (text) => `${text}\nA remark.\n`).remove(".git"),
    ],
    [
      "a title edited where Git cannot tell",
      (place) =>
        edit(place, "data/0002-tiled/run.yaml", (text) => text.replace("title: Tiled", "title: Tiles")).remove(".git"),
    ],
  ])("analyses again only the digest with %s", async (_, change) => {
    const place = committed();
    change(place);
    expect((await place.run("build", "--check")).code).toBe(1);
    await built(place, SECOND);
    expect([isRebuilt(place, FIRST), isRebuilt(place, SECOND)]).toEqual([false, true]);
  });

  test.each([
    ["templates/terms.hbs", "Our terms.\n"],
    ["ncu-digest.yaml", "thresholds: { margin: 3 }\n"],
  ])("follows a change to %s, unless told to keep the pages", async (path, text) => {
    const [followed, kept] = [committed(), committed()].map((place) => place.write({ [path]: text }));
    await followed.run("build");
    await kept.run("build", "--keep");
    expect((await kept.run("build", "--check")).code).toBe(0);
    expect([isRebuilt(followed, FIRST), isRebuilt(kept, FIRST)]).toEqual([true, false]);
  });

  test("stands through a change of template that its release saw, and that left the page as it was", async () => {
    const place = commit(committed().write({ "templates/terms.hbs": "Our terms.\n" }));
    commit(edit(place, SECOND, (page) => restamped(page.replace("## Summary", "Our terms.\n\n## Summary"))));
    const before = digestFiles(place);
    expect((await place.run("build")).code).toBe(0);
    expect(digestFiles(place)).toEqual(before);
    await place.write({ "templates/terms.hbs": "Other terms.\n" }).run("build");
    expect(isRebuilt(place, FIRST)).toBe(true);
  });

  test("a build of one digest also marks the page that it supersedes", async () => {
    const place = committed().write(next("supersedes: 0002\n"));
    await place.run("build", "0003");
    expect([place.read(SECOND).includes("Superseded by [Research-0003]"), isRebuilt(place, SECOND)]).toEqual([
      true,
      false,
    ]);
    expect((await place.run("build", "--check")).code).toBe(0);
  });

  const withTemplate = (place, name) => place.write({ [`templates/${name}.hbs`]: "{{aFieldThatIsGone}}\n" });
  test.each([
    ["without Git", "terms", copied, () => {}],
    ["not committed", "comparison-summary", committed, () => {}],
    ["committed after the pages", "comparison-summary", committed, commit],
    ["of the history", "history", committed, commit],
  ])(
    "a template that only suited that release (%s) stops nothing until a page must be made",
    async (_, name, make, save) => {
      const place = withTemplate(make(), name);
      save(place);
      const before = digestFiles(place);
      const said = (level) => expect.stringMatching(`^${level}: templates/${name}.hbs:1: `);
      for (const args of [["--check"], [], ["--check"]])
        expect(await place.run("build", ...args)).toMatchObject({ code: 0, err: said("warning") });
      expect(await place.run("build", "--refresh")).toMatchObject({ code: 2, err: said("error") });
      expect(await place.write(next()).run("build")).toMatchObject({ code: 2, err: said("error") });
      expect(digestFiles(place)).toEqual(before);
    },
  );

  test("such a template hides no change of the config", async () => {
    const place = withTemplate(committed(), "terms").write({ "ncu-digest.yaml": "thresholds: { margin: 3 }\n" });
    expect((await place.run("build")).code).toBe(2);
  });

  test("--refresh names a cause as the pages do, and tells a verdict once", async () => {
    const place = committed((page) => inconclusive(page).replace("| divergence |", "| barrier |"));
    const { out } = await place.run("build", "--refresh", "--check");
    expect(out).toContain("`demosaic`: cause goes from waiting at barriers to divergence");
    expect(out.match(/^ +tiled(?:, \d\w+)?: .*verdict.*/gm)).toEqual([
      "    tiled: verdict goes from inconclusive to faster",
    ]);
  });

  test("a hand edit is neither overwritten nor passed", async () => {
    const place = edit(committed(), FIRST, (page) => page.replace("## Summary", "Mine.\n\n## Summary"));
    expect(await place.run("build")).toMatchObject({ code: 2, err: expect.stringContaining("edited by hand") });
  });

  test("what a new digest cites from a standing page is what that page says", async () => {
    const place = committed((page) => inconclusive(page).replace("| divergence |", "| barrier |"));
    const notes = "It was {{0002:tiled.verdict}}, {{0002:tiled.blur_17_1.verdict}} and {{0001:demosaic.cause}}.\n";
    expect(await built(place.write(next("", notes)), "research/0003-next.md")).toContain(
      "It was inconclusive, inconclusive and barrier.",
    );
    expect((await place.run("build", "--check")).code).toBe(0);
    expect((await place.run("figures", "0002", "tiled.verdict")).out).toContain("inconclusive");
    await place.run("build", "--refresh");
    expect(place.read("research/0003-next.md")).toContain("It was faster, faster and divergence.");
  });

  test("an edited digest keeps the values that it cited", async () => {
    const place = committed((page) =>
      page.replace(/from [\d.]+ µs a blur/, "from 1.23 µs a blur").replace(/\| Duration \|/g, "| Took |"),
    );
    expect(
      await built(
        edit(place, NOTES, (text) => `${text}\nMore.\n`),
        SECOND,
      ),
    ).toContain("from 1.23 µs a blur");
    expect((await place.run("build", "--check")).code).toBe(0);
  });

  test("--refresh tells each conclusion that changes and who relies on it, and with --check writes nothing", async () => {
    const place = committed(inconclusive).write({
      ...next("", "So far {{0002:tiled.verdict}}.\n"),
      "research/adr/0002-wait.md": "# ADR-0002: Wait\n\nResearch-0002\n",
    });
    await place.run("build");
    const before = digestFiles(commit(place));
    const told =
      /tiled: verdict goes from inconclusive to faster[\s\S]*ADR-0002 Wait[\s\S]*data\/0003-next\/notes.md:1/;
    expect(await place.run("build", "--refresh", "--check")).toMatchObject({
      code: 1,
      out: expect.stringMatching(told),
      err: "",
    });
    expect(digestFiles(place)).toEqual(before);
    expect((await place.run("build", "--refresh")).out).toMatch(told);
    expect(place.read(SECOND)).toContain("The team's wiki explains the terms.");
    expect((await place.run("summary", "--base", "main")).out).toMatch(
      /inconclusive \| faster[\s\S]*ADR-0002 Wait[\s\S]*0003-next\/notes.md:1/,
    );
  });

  test("a supersession changes the status line alone, and so does its end", async () => {
    const place = committed();
    const before = place.read(SECOND);
    const page = await built(place.write(next("supersedes: [0002]\n")), SECOND);
    expect(page.split("\n").filter((line) => !before.includes(line) && !line.includes("Checksum"))).toEqual([
      "- **Status**: Superseded by [Research-0003](0003-next.md)",
    ]);
    expect(await built(place.write(next()), SECOND)).toBe(before);
  });

  test("renumber mends the standing pages and analyses none", async () => {
    const place = committed(inconclusive);
    expect(await place.run("renumber", "0001", "0007")).toMatchObject({ code: 0, err: "" });
    expect(await place.run("renumber", "0002", "0008")).toMatchObject({ code: 0, err: "" });
    const pages = place.read("research/0007-baseline.md") + place.read("research/0008-tiled.md");
    expect(pages).toMatch(/^# Research-0007[\s\S]*^# Research-0008[\s\S]*tiled is .*inconclusive/m);
    expect(pages).not.toMatch(/Research-000[12]|0001-baseline|0002-tiled|record 3/);
    expect((await place.run("build", "--check")).code).toBe(0);
  });

  test("a link to a record that is gone becomes text", async () => {
    const place = committed();
    place.remove("research/adr/0001-tile.md");
    expect(await built(place, SECOND)).toContain("a blur. See ADR-0001.");
    expect(isRebuilt(place, SECOND)).toBe(false);
  });
});
