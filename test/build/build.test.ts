import { describe, expect, test } from "vitest";
import { built, cli, folder, PAGE, project, RUN_YAML, rawPage } from "../helpers.js";

const YAML = "data/0734-blur/run.yaml";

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

  test("an error in a file that is not the digest's own names the digest", async () => {
    const { err } = await project({ yaml: "captures: ../shared/a.csv\n", "data/shared/a.csv": "" }).run("build");
    expect(err).toMatch(/data\/shared\/a.csv.*data\/0734-blur/s);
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
