/** The files of `templates/`, precompiled by `scripts/precompile.ts`. */
declare module "virtual:templates" {
  /** By bare file name. `fields` has the paths that the template reads, with spaces between. */
  export const builtIn: Record<string, { code(): TemplateSpecification; fingerprint: string; fields: string }>;
  /** Every name that the program declares as a field or a built-in template reads, each between spaces. */
  export const declaredNames: string;
}

declare module "handlebars/runtime.js" {
  export { default } from "handlebars";
}
