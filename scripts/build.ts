import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { type BuildOptions, build, type OutputFile, type Plugin, transform } from "esbuild";
import { CHUNKS, cacheOf, loadProgram } from "../src/cli/compiled.js";
import { TEMPLATE_MODULES } from "./precompile.js";

const templates: Plugin = {
  name: "templates",
  setup(bundler) {
    bundler.onResolve({ filter: /^virtual:/ }, ({ path }) => ({ path, namespace: "virtual" }));
    bundler.onLoad({ filter: /./, namespace: "virtual" }, ({ path }) => ({
      contents: TEMPLATE_MODULES[path]?.() ?? "",
    }));
  },
};

/** Commander can run subcommands as programs, which we never ask of it, and loading Node's module for that is slow. */
const withoutSubprocesses: Plugin = {
  name: "without-subprocesses",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /[\\/]commander[\\/]/.test(importer) ? { path, namespace: "empty" } : null,
    );
    bundler.onLoad({ filter: /./, namespace: "empty" }, () => ({ contents: "" }));
  },
};

function licencesOf(inputs: string[]): string {
  const packages = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const texts = [...packages].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map((file) => `${folder.replace(/^.*node_modules\//, "")}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`),
  );
  return texts.join(`\n${"-".repeat(80)}\n`);
}

/** Runs the common commands on the shipped digests. Each chunk is cached with what its first user needed of it. */
async function writeCodeCaches(): Promise<void> {
  const { program, scripts } = loadProgram(resolve("dist"), createRequire(import.meta.url));
  const quiet = { out: (): void => {}, err: (): void => {}, interactive: false, env: {} };
  const reports = ["details", "raw"].map((page) => ["report", `data/0001-kernel-zoo/full.${page}.csv`]);
  reports.push(["report", "data/0002-transformer-step/basic.raw.csv"]);
  for (const commands of [reports, [["build", "--check", "0010"]]]) {
    for (const command of commands) await program.main(command, quiet);
    for (const [chunk, script] of scripts) writeFileSync(cacheOf(chunk), script.createCachedData());
    scripts.clear();
  }
}

/** esbuild splits only ES modules, and V8 caches the code only of scripts. */
async function writeAsScript({ path, text }: OutputFile): Promise<void> {
  const options = { format: "cjs", minifyWhitespace: true, supported: { "dynamic-import": false } } as const;
  // esbuild leaves other characters in regular expressions. Pure ASCII loads without being decoded.
  const code = (await transform(text, options)).code.replace(
    /[\u0080-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  writeFileSync(path, `(function (module, require, __filename) {${code}})`);
}

// Bundled, because finding and opening hundreds of modules would be most of a small report's time.
const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  minifyWhitespace: true,
  minifySyntax: true,
  metafile: true,
  plugins: [templates, withoutSubprocesses],
} satisfies BuildOptions;

rmSync("dist", { recursive: true, force: true });
await build({ ...common, entryPoints: ["src/cli/bin.ts"], outfile: "dist/cli.cjs", format: "cjs" });
const { metafile, outputFiles } = await build({
  ...common,
  entryPoints: ["src/cli/main.ts"],
  outdir: `dist/${CHUNKS}`,
  format: "esm",
  splitting: true,
  write: false,
  define: { "import.meta.filename": "__filename", "import.meta.url": "__filename" },
});
mkdirSync(`dist/${CHUNKS}`);
await Promise.all(outputFiles.map(writeAsScript));
await build({
  ...common,
  entryPoints: ["src/index.ts"],
  outdir: "dist",
  chunkNames: "chunks/api-[hash]",
  format: "esm",
  splitting: true,
  // Some dependencies are CommonJS.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url),__filename=import.meta.filename;',
  },
});
writeFileSync("dist/THIRD-PARTY-LICENCES.txt", licencesOf(Object.keys(metafile.inputs)));
await writeCodeCaches();
