import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { built, fixture, folder } from "../helpers.js";

function released() {
  const place = folder();
  cpSync(fixture("build/release-0.1.0"), place.root, { recursive: true });
  return place;
}

test("a project that 0.1.0 made builds without --force, with its notes, citations and template", async () => {
  const place = released();
  const cited = /^Tiling changes the total by .*$/m.exec(place.read("research/0002-tiled.md"))[0];
  const page = await built(place, "research/0002-tiled.md");
  expect(page).toContain(cited);
  expect(page).toMatch(/tiled is .*faster/);
  expect(page).toContain("The team's wiki explains the terms.");
  expect((await place.run("build", "--check")).code).toBe(0);
});

test("building one digest keeps the rows of pages that 0.1.0 wrote", async () => {
  const place = released();
  expect((await place.run("build", "0001")).code).toBe(0);
  expect(place.read("research/index.md")).toMatch(/0002-tiled.md.*tiled is .*faster/);
});
