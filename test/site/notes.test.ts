// What MkDocs makes of notes, since its parser is not the one that reads them.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { folder, project, ROOT, RUN_YAML, textOf } from "../helpers.js";

const IMG = "<img src=x onerror=A()>";
const HOSTILE = [
  "a <img/src=x onerror=A()> b",
  `- a\n\n      ${IMG}`,
  `- a\n\n    ${IMG}`,
  `    ${IMG}`,
  `- \`\`\`\n  ${IMG}\n  \`\`\``,
  `\`\`\`c odd words\n${IMG}\n\`\`\`\`\``,
  `  ~~~\n${IMG}\n ~~~`,
  `> \`\`\`\n> a\n>\n> > ${IMG}\n\nb`,
  `\`\`\`\n\`\x02\`\`\n${IMG}\n\`\`\``,
  `\\${IMG} \\\\${IMG}`,
  `\`\` a \` ${IMG} \`\` \`\`\` \`${IMG}\``,
  `a \`b\n    # ${IMG}\``,
  `<!--> ${IMG} -->`,
  `<!-- a --!> ${IMG} -->`,
  `<details>\n\n\`${IMG}\`\n\n</details>`,
  `<details>\n\n\`${IMG}\``,
  `a | b\n-|-\n\`x | y\n${IMG}\` | z`,
  `1. ~~~\n  - \n\n    ${IMG}`,
  "[x](javascript:B( ))",
  "[x](&#106avascript:B())",
  "[x](/research/javascript:B())",
  "text\n[r]: javascript:B()\n\n[x][r]",
  "<javascript:B()>",
  "*x*{: onclick=A() }",
];
const SHOWN = [
  [
    "Run k<<<grid, block>>>(x), gemm<float, 128>.",
    "Run k&lt;&lt;&lt;grid, block&gt;&gt;&gt;(x), gemm&lt;float, 128&gt;.",
  ],
  ["- a\n  - b\n    - c\n- d", "<li>a<ul><li>b<ul><li>c</li></ul></li></ul></li><li>d</li>"],
  ["1. a\n\n   b\n2. c", "<li><p>a</p><p>b</p></li>"],
  [
    "`a<T>` <https://example.com> [b](https://example.com/?a=1)",
    '<code>a&lt;T&gt;</code> <a href="https://example.com">',
  ],
  ["a[^n]\n\n[^n]: Note.", 'class="footnote-ref"'],
];
const ALL = [...HOSTILE, ...SHOWN.map(([notes]) => notes)];
const id = (notes) => `${1000 + ALL.indexOf(notes)}-a`;
const place = folder({
  "mkdocs.yml": textOf(join(ROOT, "mkdocs.yml")).replace("  - footnotes", "  - footnotes\n  - attr_list"),
});
const article = (notes) => /<article.*<\/article>/s.exec(place.read(`site/${id(notes)}/index.html`))[0];

beforeAll(async () => {
  for (const notes of ALL)
    place.write({
      [`data/${id(notes)}/run.yaml`]: RUN_YAML,
      [`data/${id(notes)}/a.csv`]: "ID,Kernel Name,gpu__time_duration.sum\n,,ns\n0,k,5\n",
      [`data/${id(notes)}/notes.md`]: `${HOSTILE.includes(notes) ? "" : "## Question\n\n"}${notes}\n`,
    });
  expect(await place.run("build")).toMatchObject({ code: 0 });
  place.write({ "research/assets/digests.py": textOf(join(ROOT, "research/assets/digests.py")) });
  execFileSync("mkdocs", ["build", "--quiet"], { cwd: place.root, stdio: "pipe" });
});

test.each(HOSTILE)("%j is not live", (notes) => {
  expect(article(notes)).not.toMatch(/<img|<[^<>]* onclick|href="(?:javascript|&#)/);
});

test.each(SHOWN)("%j is shown", (notes, html) => {
  expect(article(notes).replaceAll("\n", "")).toContain(html);
});

test("a conflict marker is an error", async () => {
  const { code, err } = await project({ notes: "a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> other\n" }).run("build");
  expect([code, err]).toEqual([2, expect.stringContaining("notes.md:2: this is a Git conflict marker")]);
});
