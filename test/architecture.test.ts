import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { RULES } from "../src/diagnose/causes/rules.js";
import { ROOT, textOf } from "./helpers.js";

const STEPS =
  "support gpu model identity input profile diagnose timeline compare history project records study pages build setup capture cli".split(
    " ",
  );

test("each folder of src imports only from the steps before it", () => {
  const stepOf = (path) => STEPS.indexOf(relative(join(ROOT, "src"), path).split(/[\\/]/)[0]);
  const backwards = globSync("src/*/**/*.ts", { cwd: ROOT, absolute: true }).flatMap((file) =>
    [...textOf(file).matchAll(/(?:from |import\()"(\..*?)"/g)]
      .filter(([, target]) => stepOf(join(dirname(file), target)) > stepOf(file))
      .map(([, target]) => `${file} ${target}`),
  );
  expect(backwards).toEqual([]);
});

test("each folder of src says what it is for", () => {
  const folders = globSync("src/**", { cwd: ROOT, onlyDirectories: true, absolute: true });
  expect(folders.filter((folder) => !existsSync(join(folder, "README.md")))).toEqual([]);
});

test.each(RULES.map(({ id }) => id))("the cause %s has all its words", (id) => {
  const parts = textOf(join(ROOT, `templates/causes/${id}.hbs`)).match(/(?<=#part ")\w+/g);
  expect(parts).toEqual(expect.arrayContaining(["name", "change", "evidence", "advice"]));
});
