import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { MATRIX_RULES, RULES } from "../src/diagnose/causes/rules.js";
import { fixture, folder, ROOT, RUN_YAML, shipped, textOf, withPrograms } from "./helpers.js";

const pages = ["README.md", ...globSync("docs/*.md", { cwd: ROOT })];
const examplesIn = (page) =>
  [
    ...textOf(join(ROOT, page))
      .replaceAll("\r", "")
      .matchAll(/^```(\w+)\n([\s\S]*?)^```/gm),
  ].filter(([, language, code]) => !["diff", "text", "cuda"].includes(language) && !code.startsWith("npm ci"));

/** A repository with the files that the examples mention, and the package installed. */
function readersRepository() {
  const capture = textOf(shipped("0003-imaging-baseline/baseline-1920x1080-run1.csv"));
  const place = withPrograms(
    folder({
      "bin/ncu-digest": `#!/bin/sh\nexec node "${ROOT}/dist/cli.cjs" "$@"\n`,
      "bin/npx": '#!/bin/sh\nexec "$@"\n',
      "capture.csv": capture,
      "data/0734-blur/capture.csv": capture,
      "data/0734-blur/run.yaml": RUN_YAML,
      "data/0748-tiled/run.yaml": `${RUN_YAML}variants: [baseline, tiled]\nworkloads: [576x324, 1920x1080]\nresults: end-to-end.csv\n`,
      "data/0760-blur-sweep/tile16-block128-run1.csv": capture,
      "data/0760-blur-sweep/run.yaml": RUN_YAML,
      "research/adr/0743-cut-registers.md": "# ADR-0743: Cut registers\n",
    }),
  );
  for (const name of ["ncu-digest", "npx"]) chmodSync(place.path(`bin/${name}`), 0o755);
  for (const path of globSync(["000[34]*/*-{576x324,1920x1080}-run*", "0003*/end-to-end.csv"], { cwd: shipped("") })) {
    const name = path.split("/")[1];
    place.write({
      [`data/0748-tiled/${name}`]: textOf(shipped(path)).replace(/^(?:ldg|truncated|\w+,3840).*\n/gm, ""),
    });
    if (name.includes("1080"))
      cpSync(shipped(path), place.path(name.replace("baseline", "old").replace("tiled", "new")));
  }
  mkdirSync(place.path("node_modules"));
  symlinkSync(ROOT, place.path("node_modules/ncu-digest"));
  for (const args of [
    ["init", "-b", "main"],
    ["commit", "--allow-empty", "-m", "start"],
  ])
    place.git(...args);
  return place;
}

test.each(pages.filter((page) => examplesIn(page).length > 0))("the examples in %s work", (page) => {
  const place = readersRepository();
  const env = { ...process.env, PATH: [place.path("bin"), fixture("capture/bin"), process.env.PATH].join(delimiter) };
  const succeeds = (script) => {
    const { status, stderr } = spawnSync("sh", ["-ec", script], {
      cwd: place.root,
      env,
      encoding: "utf8",
      maxBuffer: 1e8,
    });
    expect([script, status, stderr]).toEqual([
      script,
      0,
      script.includes("ncu-digest capture") ? expect.not.stringMatching(/warning|error/) : "",
    ]);
  };
  for (const [, language, code] of examplesIn(page)) {
    if (language === "sh") succeeds(code);
    else {
      // A file's example names its path in its first line.
      place.write({ [language === "js" ? "example.mjs" : /[\w/.-]+\.\w+/.exec(code)[0]]: code });
      succeeds(language === "js" ? "node example.mjs" : "ncu-digest build");
    }
  }
});

test("each cause has its section in the manual, with an edit", () => {
  const sections = textOf(join(ROOT, "docs/causes.md")).split("\n### ").slice(1);
  const withEdit = sections.filter((text) => text.includes("```diff")).map((text) => text.split("\n")[0]);
  const inTable = [...textOf(join(ROOT, "docs/tensor-cores.md")).matchAll(/^\| `([\w-]+)` \|/gm)].map(([, id]) => id);
  expect(new Set([...withEdit, ...inTable])).toEqual(new Set([...RULES, ...MATRIX_RULES].map(({ id }) => id)));
});

test("links between the pages lead somewhere", () => {
  const anchorsOf = (path) =>
    textOf(path)
      .match(/^#+ .*/gm)
      .map((heading) => heading.replace(/^#+ /, "").toLowerCase().replaceAll(" ", "-"));
  const broken = pages.flatMap((page) =>
    [...textOf(join(ROOT, page)).matchAll(/\]\((?!https:)([^)#]+)#?([^)]*)\)/g)]
      .map(([link, target, anchor]) => ({ link, anchor, path: join(ROOT, dirname(page), target) }))
      .filter(({ path, anchor }) => !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor))),
  );
  expect(broken).toEqual([]);
});

test("the worked example quotes the shipped pages", () => {
  const shippedText = globSync("research/00*.md", { cwd: ROOT, absolute: true }).map(textOf).join("");
  const quotes = textOf(join(ROOT, "docs/example.md")).match(/(?<=^> ).*/gm);
  expect(quotes.filter((quote) => !shippedText.includes(quote))).toEqual([]);
});
