import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { built, fixture, folder, project, RUN_YAML, rawPage, textOf } from "../helpers.js";

const YAML = "data/0734-blur/run.yaml";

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
