import { describe, expect, test } from "vitest";
import { built, project, RUN_YAML } from "../helpers.js";

const YAML = "data/0734-blur/run.yaml";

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

  test("takes a date of update and free fields, and refuses a bad date", async () => {
    expect((await project({ yaml: "updated: 3 Feb 2027\nfields: {Build: 1.10}\n" }).run("build")).code).toBe(0);
    expect((await project({ yaml: "updated: soon\n" }).run("build")).err).toMatch(/run.yaml:3: .*is not a date/);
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
