import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { built, cli, fixture, folder, PAGE, project, RUN_YAML, rawPage, textOf } from "../helpers.js";

const YAML = "data/0734-blur/run.yaml";
const headings = (page) => page.match(/^##? .*/gm);

describe("the page", () => {
  test("has its sections in order, without the empty ones", async () => {
    const page = await built(
      project({
        notes: "## Open Questions:\n\nLater.\n\n## Alternatives explored\n\n## Mine\n\nOwn.\n\n## question\n\nWhy?\n",
      }),
    );
    expect(headings(page)).toEqual([
      "# Research-0734: Blur",
      "## Summary",
      "## Question",
      "## Sources",
      "## Findings",
      "## Mine",
      "## Recommendations",
      "## Open questions",
      "## Terms",
    ]);
  });

  test("drops columns with no data, and folds a long tail", async () => {
    const page = await built(
      project({ capture: rawPage(Array.from({ length: 30 }, (_, at) => ({ name: `k${at}`, ns: 1000 }))) }),
    );
    expect(page).toContain("| Kernel | Share | Launches | Duration |\n");
    expect(page).toContain("| 10 more kernels | 33.3% | 10 | – |");
  });

  test.each([
    ["void unnamed>::Cat<unnamed>::Opaque<2>, 4>(T1 *)", "Cat<Opaque<2>, 4>"],
    ["void at::<unnamed>::reduce<(int)4>(float *)", "reduce<4>"],
    ["std::enable_if<!T7, void>::type internal::gemvx::kernel<int>(T13)", "gemvx::kernel<int>"],
    ["copy[v1,cw51cXTLSU](Array<long long, 1>)", "copy"],
    ["_Z4blurPKfPfii", "blur"],
  ])("shortens %s", async (name, short) => {
    expect(await built(project({ capture: rawPage([{ name, ns: 5 }]) }))).toContain(`- \`${short}\`: \`${name}\``);
  });

  test("gives figures per run for repeats, and counts a copy once", async () => {
    const [first, second] = [rawPage([{ ns: 10_000 }], 1), rawPage([{ ns: 30_000, compute: 90 }], 2)];
    const page = await built(
      project({ capture: first, "data/0734-blur/b.csv": second, "data/0734-blur/copy.csv": first }),
    );
    expect(page).toContain("takes 20.0 µs in 1 launch a run");
    expect(page).toContain("hold the same run, which counts once");
    expect(page).toContain("compute-bound");
  });

  test("refuses to average different GPUs", async () => {
    const place = project({
      capture: rawPage([{ ns: 5 }]),
      "data/0734-blur/other.csv": rawPage([{ ns: 5, cc: "8.9" }]),
    });
    expect((await place.run("build")).err).toMatch(/other.csv: this is not a repeat of capture.csv/);
  });

  test("is the same whatever Git did to line endings", async () => {
    const notes = "## Question\n\nOne\ntwo.\n";
    const crlf = (text) => text.replaceAll("\n", "\r\n");
    const page = await built(project({ notes }));
    const windows = project({
      notes: `\ufeff${crlf(notes)}`,
      [YAML]: crlf(RUN_YAML),
      capture: crlf(textOf(fixture("input/live-stdout.csv"))),
    });
    expect(await built(windows)).toBe(page);
    expect((await windows.write({ [PAGE]: crlf(page) }).run("build", "--check")).code).toBe(0);
  });

  test("takes one template from the project, which still escapes text and loses no notes", async () => {
    const place = project({
      [YAML]: "title: a <b>\ndate: 2027-01-02\n",
      notes: "## Question\n\nKept.\n",
      "templates/digest.hbs": '# {{front.title}}\n\n{{include "summary" profile}}\n',
    });
    expect(await built(place)).toMatch(/^# a &#60;b&#62;\n[\s\S]*Where the time goes[\s\S]*## Question\n\nKept\./);
    expect((await place.write({ "templates/digest.hbs": "{{#if}" }).run("build")).err).toContain(
      "templates/digest.hbs:1: this template fails",
    );
  });
});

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

describe("run.yaml", () => {
  test.each([
    "2027-01-02",
    "2027/1/2",
    "2 Jan 2027",
    "January 2nd, 2027",
    "02.01.2027",
    "20270102",
    "2027-01-02T23:30:00-08:00",
  ])("the date %s", async (date) => {
    expect(await built(project({ [YAML]: `Title: Blur\nDATE: ${date}\n` }))).toContain("- **Date**: 2027-01-02");
  });

  test("facts that the capture contradicts get a caution", async () => {
    const page = await built(project({ yaml: "hardware: {cc: 8.9, sms: 132}\nprofiler: {clockControl: base}\n" }));
    expect(page.match(/`\w+` was given as \S+ but the capture says [\w.]+/g)).toEqual([
      "`cc` was given as 8.9, but the capture says 9.0",
      "`clockControl` was given as base, but the capture says none",
    ]);
  });

  test("keeps versions and hashes as typed", async () => {
    expect(await built(project({ yaml: "commit: 1234e56\nhardware: {CUDA: 13.30}\nstatus:\n" }))).toMatch(
      /CUDA 13\.30[\s\S]*commit `1234e56`/,
    );
  });

  test.each([
    [
      "title: Blur\ndate: 01/02/2027\n",
      /run.yaml:2: date: .*could be 2027-02-01 or 2027-01-02.*\n.*\n +date: 2027-01-02/,
    ],
    ["title: Blur\ndate: 2027-02-30\n", /run.yaml:2: date: "2027-02-30" is not a date/],
    ["date: 2027-01-02\n", /title is missing.*\n.*\n +title: Blur at 1080p/],
    ["titel: Blur\ndate: 2027-01-02\n", /run.yaml:1: unknown key "titel". Did you mean "title"\?/],
    [`${RUN_YAML}hardware:\n  sms: many\n`, /run.yaml:4: hardware.sms: "many" is not a number.*\n.*\n +sms: 128/],
    [`${RUN_YAML}profiler: {clockControl: off}\n`, /"off" is not one of none, base/],
    [`${RUN_YAML}pr: #76\n`, /run.yaml:3: YAML drops everything from "#"/],
    [`${RUN_YAML}Title: Again\n`, /run.yaml:3: "Title" is given twice/],
    ["title: Blur: tiled\n", /run.yaml:1: not valid YAML[\s\S]*title: "Blur: tiled"/],
    [`${RUN_YAML}captures: *.csv\n`, /needs quotes/],
    [`${RUN_YAML}captures: captrue.csv\n`, /run.yaml:3: no file matches "captrue.csv". Did you mean "capture.csv"\?/],
    [
      `${RUN_YAML}columns: Stack Sise\n`,
      /run.yaml:3: the captures have no metric "Stack Sise". Did you mean "Stack Size"\?/,
    ],
    [`${RUN_YAML}variants: [baseline, tiled]\n`, /variant "baseline" has no captures/],
    [`title: ${"[".repeat(5000)}`, /nested more than/],
    [`title: ${"x".repeat(300_000)}`, /over the limit/],
  ])("error %#", async (yaml, message) => {
    expect(await project({ [YAML]: yaml }).run("build")).toMatchObject({
      code: 2,
      err: expect.stringMatching(message),
    });
  });
});

describe("writing", () => {
  test("--check shows a diff and the fix, annotates on GitHub, and writes nothing", async () => {
    const place = project();
    const page = await built(place);
    place.write({ [YAML]: RUN_YAML.replace("Blur", "Sharpen") });
    const { code, err } = await cli(["build", "--check"], { cwd: place.root, env: { GITHUB_ACTIONS: "true" } });
    expect([code, place.read(PAGE)]).toEqual([1, page]);
    expect(err).toContain('run "ncu-digest build"\n    -# Research-0734: Blur\n    +# Research-0734: Sharpen');
    expect(err).toContain(`::error file=${PAGE},line=1::out of date`);
  });

  test.each([
    ["edited", (page) => `${page}\nMine.\n`],
    ["written", () => "# Research-0734: Mine.\n"],
  ])("a page %s by hand survives until --force", async (how, change) => {
    const place = project();
    const page = await built(place);
    const { code, err } = await place.write({ [PAGE]: change(page) }).run("build");
    expect([code, place.read(PAGE)]).toEqual([2, change(page)]);
    expect(err).toMatch(new RegExp(`${how} by hand.*data/0734-blur/notes.md`));
    await place.run("build", "--force");
    expect(place.read(PAGE)).toBe(page);
  });

  test("a bad digest keeps its page and its row, and stops no other", async () => {
    const place = project();
    const page = await built(place);
    place.write({
      "data/0734-blur/capture.csv": "",
      "data/0735-next/run.yaml": RUN_YAML,
      "data/0735-next/a.csv": rawPage([{ ns: 5 }]),
    });
    expect((await place.run("build")).code).toBe(2);
    expect([place.read(PAGE), place.has("research/0735-next.md")]).toEqual([page, true]);
    expect(place.read("research/index.md")).toMatch(/0735[\s\S]*0734.*small_grid/);
  });

  test("a page whose folder is gone is reported and kept", async () => {
    const place = project();
    await built(place);
    place.remove("data/0734-blur");
    expect(await place.run("build")).toMatchObject({
      code: 0,
      err: expect.stringContaining("its data folder is gone"),
    });
    expect([(await place.run("build", "--check")).code, place.has(PAGE)]).toEqual([1, true]);
  });

  test("a chart that is no longer made is removed, and other files are not", async () => {
    const assets = "research/assets/0734-blur";
    const place = project({ [`${assets}/mine.svg`]: "<svg/>" });
    await built(place);
    expect(place.has(`${assets}/time-share.svg`)).toBe(true);
    await built(place.write({ "data/0734-blur/capture.csv": rawPage([{ ns: 5 }]) }));
    expect([place.has(`${assets}/time-share.svg`), place.has(`${assets}/mine.svg`)]).toEqual([false, true]);
  });

  test("a build from inside a data folder finds the project", async () => {
    const place = project();
    await cli(["build"], { cwd: place.path("data/0734-blur") });
    expect([place.has(PAGE), place.has("data/0734-blur/research")]).toEqual([true, false]);
  });

  test("the config moves the folders and turns the index off", async () => {
    const place = folder({
      "ncu-digest.yaml": "data: perf/\nresearch: docs\\research\nindex: off\n",
      "perf/7-blur/run.yaml": RUN_YAML,
      "perf/7-blur/a.csv": rawPage([{ ns: 5 }]),
    });
    expect(await built(place, "docs/research/0007-blur.md")).toContain("# Research-0007: Blur");
    expect(place.has("docs/research/index.md")).toBe(false);
  });
});

describe("untrusted data", () => {
  const outside = folder({ "secret.csv": rawPage([{ name: "secret", ns: 5 }]) });

  test("kernel names stay text, and hosts and home folders stay out", async () => {
    const capture = textOf(fixture("input/live-stdout.csv"))
      .replaceAll("127.0.0.1", "private-host")
      .replaceAll('"small_grid"', '"k<script>|`{{title}}\'$(x)"')
      .replaceAll('"dram_roof"', '"f<lambda at /home/ada/src/a.cu:3>"');
    const place = project({ capture });
    const all =
      (await built(place)) + place.read("research/index.md") + place.read("research/assets/0734-blur/time-share.svg");
    expect(all).not.toMatch(/<script|private-host|\/home|ada\b|--kernel-name/);
    expect(all).toContain("<code>k&#60;script&#62;&#124;");
  });

  test.each([
    () => `captures: ${outside.path("secret.csv")}`,
    () => `captures: "../../../${outside.root.split("/").at(-1)}/*.csv"`,
    () => 'captures: "*/../../../../*/secret.csv"',
    () => 'captures: "{..,x}/{..,x}/{..,x}/*/secret.csv"',
    () => "captures: ../../.git/config",
  ])("path %# is not read", async (line) => {
    const place = project({ yaml: `${line()}\n`, ".git/config": rawPage([{ ns: 5 }]) });
    expect(await place.run("build")).toMatchObject({
      code: 2,
      err: expect.stringMatching(/outside the project|hidden file|no file matches/),
    });
  });

  test.each(["data/0734-blur/link.csv", "data/0734-blur/notes.md", "data/0735-linked", "research"])(
    "a link at %s is not followed",
    async (path) => {
      const place = project();
      symlinkSync(path.includes(".") ? outside.path("secret.csv") : outside.root, place.path(path));
      expect(await place.run("build")).toMatchObject({ code: 2, err: expect.stringContaining("outside the project") });
      expect(outside.has("index.md")).toBe(false);
    },
  );

  test("a build never runs ncu, and asks for the CSV", async () => {
    const place = folder({ [YAML]: RUN_YAML, "data/0734-blur/a.ncu-rep": "NVR\0binary" });
    expect((await place.run("build")).err).toMatch(/a.ncu-rep: this is a binary ncu report.*ncu --import/);
  });
});
