import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build, type Plugin } from "esbuild";
import { precompiledTemplates, TEMPLATES_MODULE } from "./precompile.js";

const templates: Plugin = {
  name: "templates",
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^${TEMPLATES_MODULE}$`) }, ({ path }) => ({ path, namespace: "virtual" }));
    bundler.onLoad({ filter: /./, namespace: "virtual" }, () => ({ contents: precompiledTemplates() }));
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

rmSync("dist", { recursive: true, force: true });
// Bundled, because finding and opening hundreds of modules would be most of a small report's time.
const { metafile } = await build({
  entryPoints: { cli: "src/cli/bin.ts", index: "src/index.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  minifyWhitespace: true,
  minifySyntax: true,
  metafile: true,
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url),__filename=import.meta.filename;',
  },
  plugins: [templates],
});
writeFileSync("dist/THIRD-PARTY-LICENCES.txt", licencesOf(Object.keys(metafile.inputs)));
