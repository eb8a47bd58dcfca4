// The types of the pages' views, which `npm run schemas` writes from the source.
import views from "../../../schemas/views.json" with { type: "json" };
import { distinct } from "../../support/collections.js";

/** All that a value may be. Each is the name of an object type, `Name[]`, `'literal`, `plain` or `any`. */
export type Type = string[];

export interface ViewTypes {
  /** The view that each page's template is given. */
  pages: Record<string, Type>;
  /** The fields of each object type. `*` stands for any name. */
  objects: Record<string, Record<string, Type>>;
}

export const { pages: PAGE_VIEWS, objects }: ViewTypes = views;

export const unionOf = (types: Type[]): Type => distinct(types.flat()).sort();

export const literalsOf = (type: Type): string[] =>
  type.filter((one) => /^'.*[^\]]$/.test(one)).map((one) => one.slice(1));

export const fieldNamesOf = (type: Type): string[] => type.flatMap((one) => Object.keys(objects[one] ?? {}));

/** Empty when nothing that the value may be has the field. */
export function fieldOf(type: Type, name: string): Type {
  const inOne = (one: string): Type => {
    const fields = objects[one];
    if (fields) return (Object.hasOwn(fields, name) ? fields[name] : fields["*"]) ?? [];
    if (one === "any") return [one];
    if (name === "length") return ["plain"];
    return one.endsWith("[]") && /^\d+$/.test(name) ? [one.slice(0, -2)] : [];
  };
  return unionOf(type.map(inOne));
}

/** What `#each` goes through: a list's items or an object's values. */
export function itemsOf(type: Type): Type {
  return unionOf([fieldOf(type, "0"), ...type.flatMap((one) => Object.values(objects[one] ?? {}))]);
}
