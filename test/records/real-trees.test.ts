import { describe, expect, test } from "vitest";
import { built, PAGE, project } from "../helpers.js";

const OLD = { "research/adr/0007-old.md": "# ADR-0007: Old\n", "research/adr/0008-older.md": "# ADR-0008: Older\n" };
const NEW = "research/adr/0009-new.md";

describe("a file that only looks like a record", () => {
  const TAGGED = "docs_dir: research\nx: !!python/name:a.b\ny: !!python/object/apply:c\n  kwds: { a: 1 }\n";
  test.each([
    ["rows/0007-old.md", "| [ADR-0007](../0007-old.md) | Old | Accepted |\n", {}],
    ["_index_fragments/0007-old.md", "# ADR-0007: Old\n", {}],
    ["templates/0007-short.md", "# ADR-0007: Short\n", {}],
    ["0007-short-template.md", "# ADR-NNNN: Title\n", {}],
    ["de/0007-alt.md", "# Alt\n", { "mkdocs.yml": `${TAGGED}exclude_docs: |\n  # comment\n  /adr/de/\n` }],
    ["0007-x.draft.md", "# X\n", { "mkdocs.yaml": `${TAGGED}draft_docs: |\n  *.md\n  !*-old.md\n` }],
    ["a/b/0007-x.md", "# X\n", { "mkdocs.yml": `${TAGGED}plugins:\n  - exclude:\n      glob: ["adr/a*"]\n` }],
    ["a/0007-x.md", "# X\n", { "mkdocs.yml": `${TAGGED}plugins:\n  exclude:\n    regex: '.*-x\\.md$'\n` }],
    ["de/0007-alt.md", "# Alt\n", { "ncu-digest.yaml": "exclude: research/adr/de\n" }],
  ])("%s is none", async (path, text, settings) => {
    const place = project({ ...OLD, ...settings, [`research/adr/${path}`]: text, yaml: "adrs: 7\n" });
    expect(await built(place)).toContain("[ADR-0007](adr/0007-old.md)");
  });

  test("is explained when it is listed", async () => {
    const place = project({ ...OLD, "ncu-digest.yaml": 'exclude: "*-old.md"\n', yaml: "adrs: 7\n" });
    expect((await place.run("build")).err).toContain("leaves out research/adr/0007-old.md");
  });
});

test.each([
  ["research/adr/de/0007-old.md", "de/0007-old.md"],
  ["de\\0007-old.md", "de/0007-old.md"],
  ["../../research/adr/0007-old.md", "0007-old.md"],
  ["0007-old.md", "0007-old.md"],
  ["adr-0007-old.md", "adr-0007-old.md"],
])("the path %s settles a reference", async (typed, file) => {
  const twins = { "research/adr/de/0007-old.md": "# Alt\n", "research/adr/adr-0007-old.md": "# Twin\n" };
  expect(await built(project({ ...OLD, ...twins, yaml: `adrs: ${typed}\n` }))).toContain(`[ADR-0007](adr/${file})`);
});

test.each([
  "---\n# comment\nsupersedes:\n  - ADR-0007\n  - 8\n---\n# New\n",
  "---\nsupersedes: [0007-old.md, 0008] # both\n---\n# New\n",
  "---\ntitle: ADR-0009: New\nsupersedes: 7, 8\n---\n",
  "# New\n\n- **Supersedes**:\n  - ADR-0007\n  - [Older](0008-older.md)\n- **Date**: 2027\n",
  "# New\n\n## Supersedes\n\n* ADR-0007\n* ADR-0008\n\n## Context\n",
  "# New\n\n## Status\n\nAccepted\n\nSupercedes [7. Old](0007-old.md)\n\nSupercedes [8. Older](0008-older.md)\n",
  "# New\n\n- **Status**: Accepted, supersedes\n  ADR-0007 and\n  ADR-0008.\n",
])("%j supersedes two", async (text) => {
  const page = await built(project({ ...OLD, [NEW]: text, yaml: "adrs: [7, 8]\n" }));
  expect(page.match(/\(Superseded by \[ADR-0009\]/g)).toHaveLength(2);
});

test.each([
  ["# New\n\nStatus: Superceded by\nADR-0007\n", "New (Superseded by [ADR-0007](adr/0007-old.md))"],
  ["---\nstatus: >\n  superseded by\n  ADR-0007\n---\n# New\n", "New (Superseded by [ADR-0007](adr/0007-old.md))"],
  ["# New\n\n- **Status**: Accepted after\n  a trial\n- **Date**: 2027\n", "New (Accepted after a trial)"],
  ["# New\n\nStatus: Accepted\nThis is the text.\n", "New (Accepted)"],
  ['---\n# These are optional\nstatus: "accepted" # since May\n---\n# New\n', "New (accepted)"],
  ["# New\n\n- **Status**:\n- **Date**: 2027\n", "New"],
])("reads %j", async (text, shown) => {
  expect(await built(project({ ...OLD, [NEW]: text, yaml: "adrs: 9\n" }))).toContain(`(adr/0009-new.md): ${shown}\n`);
});

test("what follows a supersession is not part of it", async () => {
  const text = "# New\n\nStatus: Accepted. Supersedes ADR-0007 (as ADR-0008 asked). See ADR-0008.\n";
  expect(await built(project({ ...OLD, [NEW]: text, yaml: "adrs: 8\n" }))).toContain("(adr/0008-older.md): Older\n");
});

test("an ID may have a letter or a series", async () => {
  const page = await built(
    project({
      "research/adr/ADR-040-plain.md": "# ADR-040: Plain\n",
      "research/adr/ADR-040a-more.md": "# ADR-040a: More\n",
      "research/adr/adr-ce-001-edge.md": "# ADR-CE-001: Edge\n",
      "research/adr/0001-kernel-template.md": "# ADR-0001: A kernel template\n",
      yaml: "adrs: [40, 040a, CE-001, 1]\n",
      notes: "ADR-040a and ADR-CE-001.",
    }),
  );
  expect(page).toContain("[ADR-040a](adr/ADR-040a-more.md) and [ADR-CE-001](adr/adr-ce-001-edge.md).");
  expect(page.match(/(?<=^- \[ADR.*\): ).*/gm)).toEqual(["Plain", "More", "Edge", "A kernel template"]);
});

describe("evidence", () => {
  const DIGESTS = { "research/0054-other.md": "# Other\n", "research/0055-survey.md": "# Survey\n" };
  const evidence = async (files) =>
    (await built(project({ ...DIGESTS, ...files }), "research/decisions.md")).match(/(?<=\]\()005\d/g);

  test.each([
    "Research-0054 says so: [Research-0054](../0055-survey.md).",
    "Research-0054, or [Research-0054][s].\n\n[s]: ../0055-survey.md",
    "`research/0055-survey.md`",
    "See research/0055-survey.md.",
    "`0055-survey.md`",
    "Research-0055, and [Research-0054](https://example.com/theirs). Research-0054 again.",
  ])("of %j is the survey alone", async (text) => {
    expect(await evidence({ [NEW]: `# New\n\n${text}\n` })).toEqual(["0055"]);
  });

  test("comes from a workstream that is an ADR, which is a link", async () => {
    expect(await evidence({ ...OLD, "research/0055-survey.md": "# S\n\n- **Workstream**: ADR-0007\n" })).toEqual([
      "0055",
    ]);
    expect(await built(project({ ...OLD, yaml: "workstream: perf (ADR-0007, part 2)\n" }))).toContain(
      "**Workstream**: perf ([ADR-0007](adr/0007-old.md), part 2)\n",
    );
  });
});

test.each([{ notes: "[It](../../research/adr/0007-twin.md). ADR-0007" }, { notes: "ADR-0007", yaml: "adrs: twin\n" }])(
  "a shared number in notes means what the digest links: %j",
  async (own) => {
    const place = project({ ...OLD, "research/adr/0007-twin.md": "# Twin\n", ...own });
    expect(await place.run("build")).toMatchObject({ code: 0, err: "" });
    expect(place.read(PAGE)).toMatch(/(?:^|\. )\[ADR-0007\]\(adr\/0007-twin.md\)$/m);
  },
);
