import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { built, folder, project } from "../helpers.js";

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
      "data: research-data\nresearch: docs/research\nadrs: docs/adr\nindex: digests.md\ntemplates: research-templates\noverviews: site\nrepository: https://example.com/acme/app\n",
    );
    expect((await place.run("build")).err).toContain("add to hooks: docs/assets/digests.py");
    expect(JSON.parse((await place.run("site", "pages")).out)["docs/research/digests.md"]).toContain("[B](0009-b.md)");
    expect((await place.run("init")).out).not.toContain("created");
    for (const [path, content] of Object.entries(theirs)) expect(place.read(path)).toBe(content);
  });

  test("names the site's files that are not this release's, and leaves them", async () => {
    const place = folder({ "research/assets/digests.py": "# old\n" });
    expect((await place.run("init")).out).toContain("Not as this release has them: research/assets/digests.py. To");
    expect(place.read("research/assets/digests.py")).toBe("# old\n");
    place.remove("research/assets/digests.py");
    expect((await place.run("init")).out).not.toContain("Not as this release");
  });

  const PUBLISH = ".github/workflows/digests-pages.yml";
  const steps = (place, path) => Object.values(parse(place.read(path)).jobs)[0].steps;

  test("fits the workflows to the repository, and says what its mkdocs.yml lacks", async () => {
    const place = folder({
      "mkdocs.yml":
        "docs_dir: manual\nsite_dir: build/site\nplugins: [search, git-authors]\nmarkdown_extensions: [footnotes]\n",
    });
    place.git("init", "-b", "develop");
    const { out } = await place.run("init", "--workflows");
    expect(out).toMatch(/NCU_DIGEST[\s\S]*: md_in_html\n.*: assets\/digests.css\n.*separator/);
    expect(out).not.toContain("footnotes");
    expect(place.has("manual/assets/digests.css")).toBe(true);
    expect(parse(place.read(PUBLISH)).on.push.branches).toEqual(["develop"]);
    const publish = steps(place, PUBLISH);
    expect([publish[0].with["fetch-depth"], publish.at(-1).with.path]).toEqual([0, "build/site"]);
    expect(publish.at(-3).run).toContain("mkdocs get-deps");
    expect(steps(place, ".github/workflows/digests.yml")[2].run).toMatch(/^npm install --no-save/);
  });

  test("uses the repository's own package manager and requirements", async () => {
    const place = folder({
      "mkdocs.yml": "site_name: x\n",
      "docs/requirements.txt": "mkdocs-material==9.6.0\n",
      "package.json": '{ "devDependencies": { "ncu-digest": "file:x.tgz" } }',
      "pnpm-lock.yaml": "",
    });
    await place.run("init", "--workflows");
    expect(steps(place, PUBLISH)[4].run).toBe("pip install -r docs/requirements.txt");
    expect(steps(place, ".github/workflows/digests.yml")[2].run).toContain("pnpm install");
  });

  test.each([
    ["# yarn lockfile v1\n", "corepack yarn install --frozen-lockfile", "npx --no -- ncu-digest"],
    ["__metadata:\n  version: 8\n", "corepack yarn install --immutable", "corepack yarn run ncu-digest"],
  ])("under the Yarn that wrote %j, installs and runs as that Yarn does", async (lock, install, run) => {
    const place = folder({
      "package.json": '{ "devDependencies": { "ncu-digest": "file:x.tgz" } }',
      "yarn.lock": lock,
    });
    await place.run("init", "--workflows");
    const commands = steps(place, ".github/workflows/digests.yml").flatMap((step) => step.run ?? []);
    expect(commands).toEqual([install, `${run} build --check`, expect.stringContaining(`${run} summary`)]);
    expect(steps(place, PUBLISH)[2].run).toBe(install);
  });

  test("leaves a project that has pages as it is", async () => {
    const place = project();
    await built(place);
    place.git("init");
    place.git("remote", "add", "origin", "https://example.com/acme/app.git");
    await place.run("init");
    expect((await place.run("build", "--check")).code).toBe(0);
  });

  test.each(["uses: actions/deploy-pages@v4", "run: mkdocs gh-deploy"])(
    "adds no deployment beside %s",
    async (step) => {
      const place = folder({ ".github/workflows/docs.yaml": `- ${step}\n` });
      expect((await place.run("init", "--workflows")).out).toContain(
        "already published by .github/workflows/docs.yaml",
      );
      expect([place.has(PUBLISH), place.has(".github/workflows/digests.yml")]).toEqual([false, true]);
    },
  );

  test("its own mkdocs.yml names files that are there, and lacks nothing", async () => {
    const place = folder({ "docs/adr/0001-a.md": "# A\n" });
    await place.run("init");
    expect(parse(place.read("mkdocs.yml")).hooks.map(place.has)).toEqual([true]);
    expect((await place.run("init")).out).not.toContain("add:");
  });
});
