import { delimiter } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { built, fixture, folder, rawPage } from "../helpers.js";

beforeEach(() => void vi.stubEnv("PATH", fixture("capture/bin") + delimiter + process.env.PATH));
afterEach(() => void vi.unstubAllEnvs());

describe("new", () => {
  test("copies captures, and exports a binary report through ncu", async () => {
    const place = folder({ "a.txt": rawPage([{ ns: 5 }]), "b.ncu-rep": "NVR\0binary" });
    expect((await place.json("report", "b.ncu-rep")).launches).toBe(3);
    await place.run("new", "Blur: größer?", "a.txt", "b.ncu-rep", "--number", "7");
    expect(await built(place, "research/0007-blur-gro-er.md")).toContain("`a.txt` and `b.csv.gz`");
    vi.stubEnv("PATH", "");
    expect((await place.run("report", "b.ncu-rep")).err).toMatch(/ncu could not be started.*ncu --import/);
  });

  test("with no files starts a digest of notes alone", async () => {
    const place = folder();
    await place.run("new", "Survey");
    place.write({ "data/0001-survey/notes.md": "## Question\n\nWhich library?\n" });
    expect(await built(place, "research/0001-survey.md")).toContain("Which library?");
  });

  test("a bad capture leaves nothing behind", async () => {
    const place = folder({ "a.csv": "" });
    expect([(await place.run("new", "Blur", "a.csv")).code, place.has("data")]).toEqual([2, false]);
  });
});
