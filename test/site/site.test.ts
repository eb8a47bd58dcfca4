// Needs mkdocs-material, and Chromium on the PATH or in $CHROMIUM.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import { delimiter, extname, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { built, folder, ROOT, RUN_YAML, rawPage } from "../helpers.js";

const AWKWARD = ["k<script>alert(1)</script>", "a|b", "__launch_bounds__", "`tick`", "x*y*~z~&amp;\\", "{{title}}$a$"];
const TITLE = "Blur <T> | *fast* & __wide__ ~ C#";
const TYPES = { ".html": "text/html", ".svg": "image/svg+xml", ".css": "text/css", ".js": "text/javascript" };

const DOUBTED = {
  "data/0801-open/run.yaml": `${RUN_YAML}variants: [baseline, next]\nadrs: [0801]\n`,
  "data/0801-open/baseline-run1.csv": rawPage([{ name: "sharpen", ns: 10_000 }], 1),
  "data/0801-open/next-run1.csv": rawPage([{ name: "sharpen", ns: 9900 }], 2),
  "data/0802-old/run.yaml": RUN_YAML,
  "data/0802-old/a.csv": rawPage([{ ns: 5000 }]),
  "data/0803-new/run.yaml": `${RUN_YAML}supersedes: [0802]\n`,
  "data/0803-new/a.csv": rawPage([{ ns: 5000 }], 2),
  "research/adr/0801-sharpen.md": "# ADR-0801: Sharpen\n\n- **Status**: Accepted\n",
  "research/adr/0802-keep.md": "# ADR-0802: Keep\n\n- **Status**: Accepted\n\nSee Research-0802.\n",
};

let browser: Browser;
let server: Server;

beforeAll(async () => {
  const place = folder({
    "data/0900-awkward/run.yaml": RUN_YAML.replace("Blur", JSON.stringify(TITLE)),
    "data/0900-awkward/a.csv": rawPage(
      AWKWARD.map((name, at) => ({ name, ns: 9000 - at, compute: 10 * at, memory: 90 })),
    ),
    "data/0900-awkward/notes.md": "## Question\n\nIs blur<T> covered by ADR-0001?\n\n### Detail\n",
  });
  for (const name of ["data", "research", "mkdocs.yml"])
    cpSync(join(ROOT, name), place.path(name), { recursive: true });
  place.write({ ...DOUBTED, "ncu-digest.yaml": "overviews: site\n" });
  mkdirSync(place.path("node_modules/.bin"), { recursive: true });
  writeFileSync(place.path("node_modules/.bin/ncu-digest"), `#!/bin/sh\nexec node "${ROOT}/dist/cli.cjs" "$@"\n`, {
    mode: 0o755,
  });
  await built(place, "research/0900-awkward.md");
  const fold = "<details markdown><summary>More</summary>\n\n**folded**\n\n</details>\n";
  place.write({ "research/0900-awkward.md": `${place.read("research/0900-awkward.md")}\n${fold}` });
  execFileSync("mkdocs", ["build", "--strict", "--quiet"], { cwd: place.root, stdio: "pipe" });
  server = createServer((request, response) => {
    const path = place.path(
      join("site", new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html")),
    );
    if (!existsSync(path)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/json" }).end(readFileSync(path));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const onPath = process.env.PATH.split(delimiter).map((bin) => join(bin, "chromium"));
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
});

afterAll(async () => {
  await browser?.close();
  server?.close();
});

async function open(path, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 800 }, ...options });
  await page.goto(`http://127.0.0.1:${server.address().port}/${path}`);
  return page;
}

test("awkward names and titles are shown as they are", async () => {
  const page = await open("0900-awkward/");
  expect(await page.locator("article table").first().locator("td:first-child").allTextContents()).toEqual(AWKWARD);
  expect(await page.locator("h1").textContent()).toBe(`Research-0900: ${TITLE}¶`);
  expect(await page.locator("article").textContent()).toContain("Is blur<T> covered");
  expect(await page.locator("article script").count()).toBe(0);
  expect(await (await open("")).locator("article tbody tr").first().locator("a").first().textContent()).toBe(TITLE);
});

test.each(["0001-kernel-zoo/", "0002-transformer-step/", "0004-tiled-blur/", "0900-awkward/"])(
  "%s has tables and charts, and fits a laptop and a phone",
  async (path) => {
    const laptop = await open(path);
    const widths = await laptop
      .locator("article img")
      .evaluateAll((images) => images.map((image) => image.naturalWidth));
    expect(widths.length).toBeGreaterThan(0);
    expect(widths).not.toContain(0);
    expect(await laptop.locator("article").textContent()).not.toMatch(/\| --|\*\*/);
    const overflows = await laptop
      .locator(".md-typeset__scrollwrap")
      .evaluateAll((tables) => tables.map((table) => table.scrollWidth - table.clientWidth));
    expect(new Set(overflows)).toEqual(new Set([0]));
    const phone = await open(path, { viewport: { width: 390, height: 800 } });
    expect(await phone.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  },
);

test.each(["0001-kernel-zoo/", "0002-transformer-step/", "0004-tiled-blur/"])(
  "on a phone, the text in the charts of %s is at least 10 px high, and stays inside its chart",
  async (path) => {
    const page = await open(path, { viewport: { width: 390, height: 800 } });
    await page.locator("article details").evaluateAll((folds) => folds.map((fold) => fold.setAttribute("open", "")));
    const images = await page
      .locator("article img")
      .evaluateAll((all) => all.map(({ src, width }) => ({ src, width })));
    for (const { src, width } of images) {
      await page.goto(src);
      const { drawn, smallest, outside } = await page.evaluate(() => {
        const frame = document.documentElement.getBoundingClientRect();
        const texts = [...document.querySelectorAll("text")];
        const isOutside = ({ left, right }) => left < frame.left || right > frame.right;
        return {
          drawn: document.documentElement.viewBox.baseVal.width,
          smallest: Math.min(...texts.map((text) => Number.parseFloat(getComputedStyle(text).fontSize))),
          outside: texts.filter((text) => isOutside(text.getBoundingClientRect())).map((text) => text.textContent),
        };
      });
      expect((smallest * width) / drawn, src).toBeGreaterThanOrEqual(10);
      expect(outside, src).toEqual([]);
    }
  },
);

test("links lead from the index to a digest, and on to its ADR", async () => {
  const page = await open("");
  await page.locator("article").getByRole("link", { name: "Tiled blur and fused tone steps" }).click();
  await page.locator("article").getByRole("link", { name: "ADR-0001" }).first().click();
  await page.waitForURL(/adr\/0001/);
  expect(await page.locator("h1").textContent()).toContain("Tile the blur");
});

test("search finds a kernel, and the theme follows the reader's", async () => {
  const page = await open("", { colorScheme: "dark" });
  expect(await page.locator("body").getAttribute("data-md-color-scheme")).toBe("slate");
  await page.getByRole("textbox", { name: "Search" }).pressSequentially("smem_limited", { delay: 50 });
  expect(await page.locator(".md-search-result__link").first().getAttribute("href")).toContain("0001-kernel-zoo");
});

/** The links of the first three pages found. */
async function results(query) {
  const page = await open("");
  await page.getByRole("textbox", { name: "Search" }).pressSequentially(query, { delay: 20 });
  await page.locator(".md-search-result__link").first().waitFor();
  await page.waitForLoadState("networkidle");
  return page.locator(".md-search-result__item:nth-child(-n + 3)").locator(".md-search-result__link");
}

test.each(["blur<17, 0>", "layer_norm", "sdpa", "c10::BFloat16"])("search finds %s", async (query) => {
  const links = await results(query);
  await expect.poll(async () => (await links.allTextContents()).join(" ")).toContain(query);
});

test.each([
  ["blur<17, 0>", "blur<17, 0>"],
  ["void blur<17,0>(const float*, float*)", "blur<17, 0>"],
  ["void blur<(int)17, (bool)0>(const float *)", "blur<17, 0>"],
  ["blur<17, false>", "blur<17, 0>"],
  ["matmul.cu:15", "matmul.cu:15"],
  ["/src/matmul.cu:15:3:", "matmul.cu:15"],
  ["matmul.cu(15)", "matmul.cu:15"],
  ["nvjet_sm90_tst_320x128_64x3_1x2_h_bz_coopB_NNT", "nvjet_sm90_tst_320x128_64x3_1x2_h_bz_coopB_NNT"],
])("a search for %s lists only pages that hold it", async (query, held) => {
  const page = await open("");
  await page.getByRole("textbox", { name: "Search" }).fill(query);
  await page.getByText(/holds? this text/).waitFor();
  const found = await page.locator(".md-search-result__item:visible").allTextContents();
  expect(found.length).toBeGreaterThan(0);
  expect(found.filter((text) => !text.includes(held))).toEqual([]);
});

test("a result opens the fold that it is in, and a row's preview names its columns and workload", async () => {
  const page = await open("");
  const box = page.getByRole("textbox", { name: "Search" });
  await box.fill("blur<17, 0>");
  await page.getByText(/holds? this text/).waitFor();
  const { docs } = await (await page.request.get(new URL("search/search_index.json", page.url()).href)).json();
  expect(docs.map(({ text }) => text).join()).toMatch(
    /blur&lt;17, 0&gt;<\/code> at 576x324 · [^\n]{0,60}Baseline 11.4 µs/,
  );
  await box.fill("unfused_fp32_fixed");
  await page.locator(".md-search-result__link:visible", { hasText: "unfused_fp32_fixed" }).first().waitFor();
  await box.press("Enter");
  await page.waitForURL(/0001-kernel-zoo/);
  await expect.poll(() => page.locator("details[open] .digests-found").isVisible()).toBe(true);
});

test("the decisions page flags an inconclusive and a superseded digest, and each page says so", async () => {
  const page = await open("decisions/");
  const flags = (await page.locator("#to-review + ul li").allTextContents()).join("\n");
  expect(flags).toMatch(
    /ADR-0802.*Research-0802, which is superseded\.\nADR-0801.*Research-0801, which is inconclusive/,
  );
  await page.locator("#to-review + ul").getByRole("link", { name: "Research-0802" }).click();
  expect(await page.locator("article ul").first().textContent()).toMatch(
    /Superseded by Research-0803[\s\S]*ADRs: ADR-0802/,
  );
  expect(await (await open("0801-open/")).locator("article li").first().textContent()).toContain("inconclusive");
});

test("on a phone, no cell is wider than the room beside the first column", async () => {
  const page = await open("0001-kernel-zoo/", { viewport: { width: 390, height: 800 } });
  await page.locator("article details").evaluateAll((folds) => folds.map((fold) => fold.setAttribute("open", "")));
  const widths = await page.locator("article td").evaluateAll((cells) => cells.map((cell) => cell.offsetWidth));
  expect(Math.max(...widths)).toBeLessThan(230);
});

test("a search for a kernel opens on what was found about it, and previews only its rows", async () => {
  const section = (await results("demosaic")).nth(1);
  expect(await section.getAttribute("href")).not.toContain("full-kernel-names");
  for (const paragraph of await section.locator("p").allTextContents()) expect(paragraph).toContain("demosaic");
});

test.each(["0002-transformer-step/", "0004-tiled-blur/"])(
  "on a phone, %s keeps each table's first column in view and its figures on one line",
  async (path) => {
    const page = await open(path, { viewport: { width: 390, height: 800 } });
    await page.locator("article details").evaluateAll((folds) => folds.map((fold) => fold.setAttribute("open", "")));
    const tables = await page.locator(".md-typeset__scrollwrap").evaluateAll((wrappers) =>
      wrappers.map((wrapper) => {
        wrapper.scrollLeft = wrapper.scrollWidth;
        const { left, right } = wrapper.querySelector("td").getBoundingClientRect();
        const isBroken = (cell) => {
          const range = document.createRange();
          range.selectNodeContents(cell);
          return range.getBoundingClientRect().height > 30;
        };
        const broken = [...wrapper.querySelectorAll("td[style*=right]")].filter(isBroken).length;
        return { scrolled: wrapper.scrollLeft > 0, inView: left >= 0 && right < 220, broken };
      }),
    );
    expect(tables.some(({ scrolled }) => scrolled)).toBe(true);
    expect(tables.filter(({ scrolled, inView, broken }) => (scrolled && !inView) || broken)).toEqual([]);
  },
);

test("on a phone, the home page shows each finding without scrolling sideways", async () => {
  const page = await open("", { viewport: { width: 390, height: 800 } });
  const { x, width } = await page.locator("article td", { hasText: "is slower at" }).first().boundingBox();
  expect(x + width).toBeLessThanOrEqual(390);
});

test("the menu says ADR and lists subsections, and a folded part is Markdown", async () => {
  const page = await open("0900-awkward/");
  const menu = (await page.locator(".md-nav--primary .md-nav__link").allTextContents()).map((text) => text.trim());
  expect(menu).toEqual(expect.arrayContaining(["ADR", "Detail"]));
  expect(await page.locator("article details strong", { hasText: "folded" }).count()).toBe(1);
});
