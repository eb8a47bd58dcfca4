import { describe, expect, test } from "vitest";
import { built, PAGE, project } from "../helpers.js";
import { other, TREE } from "./sample-tree.js";

describe("records", () => {
  test("are read in the usual styles, and supersession is followed to its end", async () => {
    const page = await built(project({ ...TREE, yaml: "adrs: [0743, ADR-214, 0108, 0109-newer, first]\n" }));
    expect(page).toContain(`- [ADR-0743](adr/0743-cut-registers.md): Cut registers (Accepted)
- [ADR-0214](adr/0214-parity.md): Parity gate (accepted)
- [ADR-0108](adr/0108-old.md): Old way (Superseded by [ADR-0110](adr/0110-newest.md))
- [ADR-0109](adr/0109-newer.md): Newer way (Superseded by [ADR-0110](adr/0110-newest.md))
- [ADR-0090](adr/0090-first.md): First (Proposed)`);
  });

  test.each([
    ["0090", /run.yaml:3: adrs: ADR-0090 is ambiguous.*0090-first.md, .*0090-second.md/],
    ["0999", /ADR-0999 does not exist/],
    ["0743-other-slug", /does not match its file's slug.*0743-cut-registers.md/],
  ])("listing %s is an error", async (name, message) => {
    expect(await project({ ...TREE, yaml: `adrs: ${name}\n` }).run("build")).toMatchObject({
      code: 2,
      err: expect.stringMatching(message),
    });
  });

  test.each([
    ["# A | B\n\n| Status | Date | Owner |\n| --- | --- | --- |\n| Accepted | 2024 | me |\n", "A &#124; B (Accepted)"],
    ["A\n=\n\nStatus\n------\n\nDeprecated\n", "A (Deprecated)"],
    ["# A\n\nStatus: ~~Accepted~~ Rejected\n", "A (Rejected)"],
    [
      "# A\n\nStatus: Superseded on 2024-03-01 by ADR-0743\n",
      "A (Superseded by [ADR-0743](adr/0743-cut-registers.md))",
    ],
    ["# A\n\nStatus: Accepted, not superseded by ADR-0743\n", "A (Accepted, not superseded by ADR-0743)"],
    ["# A\n\n**Supersedes**: none (ADR-0743 stays)\n", "A"],
  ])("reads %j", async (adr, shown) => {
    const page = await built(project({ ...TREE, "research/adr/0001-a.md": adr, yaml: "adrs: [0001, 0743]\n" }));
    expect(page).toContain(
      `(adr/0001-a.md): ${shown}\n- [ADR-0743](adr/0743-cut-registers.md): Cut registers (Accepted)\n`,
    );
  });

  test("the slug wins over a stale number", async () => {
    expect(await built(project({ ...TREE, yaml: "adrs: 0214-cut-registers\n" }))).toContain(
      "[ADR-0743](adr/0743-cut-registers.md)",
    );
  });

  test("mentions are linked outside code and links, and doubtful ones stay text", async () => {
    const place = project({
      ...TREE,
      notes: "ADR-0214-style, `ADR-0108`, [ADR-0743](https://example.com), Research-0700, Research-0700-older.",
    });
    expect(await place.run("build")).toMatchObject({
      code: 0,
      err: expect.stringMatching(/notes.md:1: left as text: Research-0700 is ambiguous/),
    });
    expect(place.read(PAGE)).toContain(
      "[ADR-0214](adr/0214-parity.md)-style, `ADR-0108`, [ADR-0743](https://example.com), Research-0700, [Research-0700-older](0700-older.md).",
    );
  });

  test("unlisted ones are found, with the reason", async () => {
    const page = await built(
      project({
        yaml: "workstream: perf/blur\n",
        "research/adr/0001-a.md": "# A\n\nSee Research-0734.\n",
        "research/adr/0002-b.md": "# B\n\nAbout `small_grid<4>()`.\n",
        "research/adr/0003-c.md": "# C\n\n- **Workstream**: perf/blur (no ADR)\n",
        "research/adr/0004-d.md": "# D\n\nsmall_grid, `small_grid_two`, `Research-0734`\n",
      }),
    );
    expect(page.match(/^- \[ADR.*/gm)).toEqual([
      "- [ADR-0001](adr/0001-a.md): A, which cites this digest",
      "- [ADR-0002](adr/0002-b.md): B, which names `small_grid`",
      "- [ADR-0003](adr/0003-c.md): C, which shares this workstream",
    ]);
  });

  test("a generated digest may not add a number clash", async () => {
    expect((await project({ "research/0734-earlier.md": "# Research-0734: Earlier\n" }).run("build")).err).toContain(
      "number 0734 is taken by research/0734-earlier.md",
    );
  });
});

describe("links in notes", () => {
  test("lead to the same files from the page", async () => {
    const notes =
      "[a](../../research/adr/0214-parity.md#x) [b](../../src/k.cu) ![c](<my shot.png>) PR #76\n\n[d]: capture.csv";
    const place = project({
      ...TREE,
      notes,
      yaml: "commit: abc123\nsources: src/k.cu\n",
      "src/k.cu": "",
      "data/0734-blur/my shot.png": "png",
      "ncu-digest.yaml": "repository: https://example.com/a/b.git\nbranch: main\n",
    });
    const page = await built(place);
    const image = /!\[c\]\((.*?)\)/.exec(page)[1];
    expect(page).toContain(
      `[a](adr/0214-parity.md#x) [b](https://example.com/a/b/blob/main/src/k.cu) ![c](${image}) [PR #76](https://example.com/a/b/pull/76)`,
    );
    expect(page).toContain("[d]: https://example.com/a/b/blob/main/data/0734-blur/capture.csv");
    expect(page).toContain("[`src/k.cu`](https://example.com/a/b/blob/abc123/src/k.cu)");
    expect(place.read(`research/${image}`)).toBe("png");
  });
});

describe("between digests", () => {
  test("one sums up another and cites its figures", async () => {
    const page = await built(
      project(other("summarises: 0734\n", "{{0734:small_grid.time}} and {{0734:small_grid.Stack Size}}")),
      "research/0800-next.md",
    );
    expect(page).toContain("1.02 ms and 1,024");
    expect(page).toMatch(/\| \[Research-0734\]\(0734-blur.md\): Blur \| `small_grid`/);
  });

  test("the index lists every digest, and the decisions page flags weak evidence", async () => {
    const place = project({ ...TREE, ...other("supersedes: 0734\n"), yaml: "adrs: 0743\n" });
    expect(await built(place)).toContain("- **Status**: Superseded by [Research-0800](0800-next.md)");
    expect(place.read("research/index.md").match(/(?<=^\| (?:\d+ )?\[).*?(?=\])/gm)).toEqual([
      "Next",
      "Blur",
      "older",
      "Old notes",
      "A dated note",
    ]);
    expect(place.read("research/decisions.md")).toMatch(
      /## To review\n\n- \[ADR-0743\].* rests on \[Research-0734\]\(0734-blur.md\), which is superseded\./,
    );
  });

  test.each(["Rejected", "Withdrawn", "Abandoned", "Reverted", "Draft"])(
    "a %s one supersedes nothing",
    async (status) => {
      const place = project({ ...TREE, ...other(`supersedes: 0734\nstatus: ${status}\n`), yaml: "adrs: 0743\n" });
      expect(await built(place)).toContain("- **Status**: Active");
      expect(place.read("research/decisions.md")).not.toContain("which is superseded");
      expect((await place.json("history")).advice.map(({ digest }) => digest)).toContain("0734");
    },
  );

  test("building them one at a time gives what a full build does", async () => {
    const place = project({
      ...TREE,
      ...other("workstream: w\nadrs: 0214\n", "See Research-0734 and `dram_roof`."),
      yaml: "workstream: w\n",
    });
    await place.run("build", "800");
    expect(place.has(PAGE)).toBe(false);
    for (const name of ["data/0734-blur/", "0800-next"]) await place.run("build", name);
    expect(await place.run("build", "--check")).toMatchObject({ code: 0, err: "" });
  });
});
