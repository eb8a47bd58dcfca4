import { cpSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { templateSources } from "../../scripts/precompile.js";
import { checkFields } from "../../src/pages/markdown/check-fields.js";
import { built, folder, project, ROOT, RUN_YAML, rawPage, textOf } from "../helpers.js";

test("the built-in templates read only fields that their views have, and some page reaches each", () => {
  const files = Object.entries(templateSources()).map(([name, source]) => [name, { path: name, source }]);
  const { faults, unused } = checkFields(new Map(files));
  expect([...faults.map(({ message }) => message), ...unused]).toEqual([]);
});

test.each([
  ["{{profile.seconds}}", 'no field "seconds"'],
  ["{{#with comparison}}{{verdcit}}{{/with}}", 'no field "verdcit"'],
  ["{{#each profile.kernels}}{{../label}}{{/each}}", 'no field "label"'],
  ["{{verdcit}}", 'no field "verdcit"'],
  ["{{as-time profile.totalNz}}", 'no field "totalNz" here. Did you mean "totalNs"?'],
  ["{{#if (known @root.profile.launchs)}}x{{/if}}", 'no field "launchs"'],
  ["{{#each profile.kernels as |kernel|}}{{kernel.metrics.comptue}}{{/each}}", 'no field "comptue"'],
  ["{{profile.title}}", 'no field "title"'],
  ["{{margin}}", 'no field "margin"'],
  ["{{#profiel}}x{{/profiel}}", 'no field "profiel"'],
  ["{{as-tiem 1}}", "as-tiem"],
  ['{{include "nothing" this}}', 'no template "nothing"'],
])("%s is an error with its line", async (line, message) => {
  const { code, err } = await project({ "templates/terms.hbs": `Fine.\n${line}\n` }).run("build");
  expect([code, err]).toEqual([2, expect.stringContaining("templates/terms.hbs:2: ")]);
  expect(err).toContain(message);
});

test("a template in a subfolder may read fields that this capture lacks", async () => {
  const terms =
    "{{#each profile.kernels}}({{label}}{{metrics.fp64}}{{causes.[3].id}} {{../profile.launches}}){{/each}}";
  const place = project({ capture: rawPage([{ name: "a_", ns: 5 }]), "templates/mine/terms.hbs": terms });
  expect(await built(place)).toContain("(a\\_ 1)");
  expect((await place.write({ "templates/terms.hbs": "" }).run("build")).err).toContain("has the same name");
});

test("compiled copies of the built-in templates make the shipped pages", async () => {
  const place = folder();
  for (const name of ["data", "research"]) cpSync(join(ROOT, name), place.path(name), { recursive: true });
  for (const file of readdirSync(join(ROOT, "templates"), { recursive: true }).filter((name) => name.endsWith(".hbs")))
    place.write({ [`templates/${basename(file)}`]: `{{! Mine. }}\n${textOf(join(ROOT, "templates", file))}` });
  expect(await place.run("build")).toMatchObject({ code: 0 });
  // A page's comments hold a fingerprint of the project's templates.
  const pagesIn = (root) =>
    readdirSync(join(root, "research"))
      .filter((name) => name.endsWith(".md"))
      .map((name) => textOf(join(root, "research", name)).replace(/^<!--.*-->$/gm, ""));
  expect(pagesIn(place.root)).toEqual(pagesIn(ROOT));
});

test("the pull request summary mentions nobody", async () => {
  const place = folder({ "ncu-digest.yaml": "" });
  place.git("init");
  place.git("add", ".");
  place.git("commit", "-m", "Start");
  place.write({
    "data/0001-a/run.yaml": RUN_YAML.replace("Blur", "Ask @team"),
    "data/0001-a/a.csv": rawPage([{ ns: 5 }]),
  });
  expect((await place.run("summary", "--base", "HEAD")).out).toContain("Ask @&#8288;team");
});
