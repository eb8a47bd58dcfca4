import { describe, expect, test } from "vitest";
import { built, project } from "../helpers.js";

describe("notes", () => {
  test("keep their bytes", async () => {
    const prose =
      "* odd   spacing  \nand __bold__\n\n\n\n```cuda\nint a[2][2] = {{x, y}};\n\n\n## not a heading\n```\n\n`{{small_grid.time}}` and {{1, 2}} and \\{{this}}";
    expect(await built(project({ notes: `## Question\n\n${prose}\n` }))).toContain(
      `## Question\n\n${prose}\n\n## Sources`,
    );
  });

  test("cite figures, and any metric of the capture, with their units", async () => {
    const notes =
      "{{small_grid.time}}, {{ small_grid.waves }}, {{Small_Grid.achieved-occupancy}}, {{dram_roof.Stack Size}}, {{dram_roof.launch__registers_per_thread}}, {{total.launches}}.";
    const page = await built(project({ notes, yaml: 'columns: ["# TPCs"]\n' }));
    expect(page).toContain("1.02 ms, 0.02, 12.5%, 1,024, 18, 3.");
    expect(page).toContain("| Kernel | `# TPCs` |\n| --- | --: |\n| `small_grid` | 66 |");
  });

  test("the figures can be listed, even while the notes are wrong", async () => {
    const place = project({ notes: "```" });
    expect((await place.run("figures", "734")).out).toMatch(/\{\{small_grid.time\}\} +1.02 ms/);
    expect((await place.run("figures", "0734", "stack")).out).toContain("{{dram_roof.Stack Size}}");
  });

  test.each([
    [
      "## Question\n\nIt is {{small_grid.tmie}}.",
      'notes.md:3: there is no figure {{small_grid.tmie}}. Did you mean "small_grid.time"?',
    ],
    ["{{small_grid.Stack Sise}}", 'Did you mean "small_grid.Stack Size"?'],
    ["{{dram_roof.gain}}", "notes.md:1: {{dram_roof.gain}} has no value"],
    ["text\n\n```c\nint x;\n", "notes.md:3: this code block is never closed"],
    ["---\ntitle: x\n---\n", "front matter belongs in run.yaml"],
    ["[x](javascript:alert(1))", "may not run a script"],
    [Buffer.from("caf\xe9", "latin1"), "not UTF-8"],
  ])("%j is an error", async (notes, message) => {
    expect(await project({ notes }).run("build")).toMatchObject({ code: 2, err: expect.stringContaining(message) });
  });

  test("text under the notes' own title joins the summary", async () => {
    expect(await built(project({ notes: "# My notes\n\nIntro.\n\n## Question\n\nWhy?\n" }))).toContain(
      "Intro.\n\n## Question",
    );
  });

  test("keep their code, references and line numbers when they are long", async () => {
    const notes = `[PR #1][r]\n\n${"Words.\n\n```c\nf<T>(x);\n\n# g\n```\n\n| a | `b<T>` |\n\n".repeat(400)}\`\`\`\n${"a<b\n".repeat(3000)}\`\`\`\n\n[r]: https://example.com`;
    const place = project({ notes, "ncu-digest.yaml": "repository: https://example.com/a/b\n" });
    expect(await built(place)).toContain(notes);
    const { err } = await place.write({ "data/0734-blur/notes.md": `${notes}\n\n{{nothing}}` }).run("build");
    expect(err).toContain(`notes.md:${notes.split("\n").length + 2}: there is no figure`);
  });

  test("tags stay text, except harmless ones", async () => {
    expect(await built(project({ notes: "blur<T> and <script>x</script> and a<br>b" }))).toContain(
      "blur&lt;T> and &lt;script>x&lt;/script> and a<br>b",
    );
  });
});

test("figures lists a kernel's own figures before ncu's metrics", async () => {
  const { out } = await project().run("figures", "0734", "small_grid");
  expect(out.indexOf("{{small_grid.time}}")).toBeGreaterThan(-1);
  expect(out.indexOf("{{small_grid.time}}")).toBeLessThan(out.search(/\{\{small_grid\.(?:[A-Z]|\w+__)/));
});
