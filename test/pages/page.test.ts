import { describe, expect, test } from "vitest";
import { built, fixture, PAGE, project, RUN_YAML, rawPage, textOf } from "../helpers.js";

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
    expect(page).toContain("| 18 more kernels | 60.0% | 18 | – |");
    expect(page).toMatch(/<summary>The 18 smaller kernels<\/summary>[^<]*`k29`/);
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

test("the header takes a date of update and the author's own lines, as text", async () => {
  const page = await built(project({ yaml: "updated: 2027-02-01\nfields: {Build: Release *fast*, Input: 4K clip}\n" }));
  expect(page).toContain("- **Last updated**: 2027-02-01\n");
  expect(page).toContain("- **Build**: Release \\*fast\\*\n- **Input**: 4K clip\n");
});

test("generated recommendations stand apart from the author's list", async () => {
  const page = await built(project({ notes: "## Recommendations\n\n1. Ship it.\n" }));
  expect(page).toMatch(/1\. Ship it\.\n\n### From the counters\n/);
});

test("the size that fills the GPU is left out for a kernel far above it", async () => {
  const pageAt = (waves) => built(project({ capture: rawPage([{ ns: 1e5, compute: 9, memory: 9, waves, sms: 132 }]) }));
  expect(await pageAt(0.2)).toContain("This GPU is full at");
  expect(await pageAt(195)).not.toContain("This GPU is full at");
});

test("numbered launch shapes are explained", async () => {
  const launches = ["(10, 1, 1)", "(9000, 1, 1)"].map((grid) => ({ ns: 1e5, grid }));
  expect(await built(project({ capture: rawPage(launches) }))).toMatch(/marked `#1`, `#2`[\s\S]*`k #2`/);
});

test("a list in the notes gets the blank line and the indents that MkDocs needs", async () => {
  const page = await built(project({ notes: "## Question\n\nIn {{total.launches}}\n- a\n  - b\n" }));
  expect(page).toMatch(/\nIn \d+\n\n- a\n {4}- b\n/);
});
