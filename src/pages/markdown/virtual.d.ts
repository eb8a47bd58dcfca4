/** The files of `templates/` by bare name, as `scripts/precompile.ts` bundles them. */
declare module "virtual:templates" {
  export const builtIn: Record<string, { code(): TemplateSpecification; helpers: string[] }>;
}

declare module "virtual:template-sources" {
  export const builtInSources: Record<string, string>;
}

declare module "handlebars/runtime.js" {
  export { default } from "handlebars";
}
