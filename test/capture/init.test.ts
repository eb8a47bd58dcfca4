import { describe, expect, test } from "vitest";
import { built, folder } from "../helpers.js";

describe("init", () => {
  test("adopts an untidy tree and changes none of its files", async () => {
    const theirs = {
      "docs/adr/0001-a.md": "# A\n",
      "docs/research/0009-b.md": "# Research-0009: B\n",
      "docs/research/index.md": "# Mine\n",
      "mkdocs.yml": "x: !!python/name:y\n",
      "data/2024-logs/x": "",
      "templates/index.hbs": "web",
    };
    const place = folder(theirs);
    place.git("init");
    place.git("remote", "add", "origin", "https://user:token@example.com/acme/app.git");
    expect((await place.run("init", "--workflows")).out).toMatch(
      /created .github\/workflows\/digests.yml[\s\S]*kept mkdocs.yml/,
    );
    expect(place.read("ncu-digest.yaml")).toBe(
      "data: research-data\nresearch: docs/research\nadrs: docs/adr\nindex: digests.md\ntemplates: research-templates\nrepository: https://example.com/acme/app\n",
    );
    expect(await built(place, "docs/research/digests.md")).toContain("[B](0009-b.md)");
    expect((await place.run("init")).out).not.toContain("created");
    for (const [path, content] of Object.entries(theirs)) expect(place.read(path)).toBe(content);
  });
});
