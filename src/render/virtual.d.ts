/** The files of `templates/`, precompiled by `scripts/precompile.ts`. */
declare module "virtual:templates" {
  const templates: Record<string, TemplateSpecification>;
  export default templates;
}

declare module "handlebars/runtime.js" {
  export { default } from "handlebars";
}
