// Tells a field that this page happens to lack from one that a template has wrong.
import { declaredNames } from "virtual:templates";
import { remember } from "../../support/collections.js";
import { InputError } from "../../support/errors.js";
import { suggest } from "../../support/suggest.js";

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

/** For each object in a model, the fields of all objects that are held under the same name, such as a table's rows. */
function fieldsByObject(model: unknown): Map<unknown, Set<string>> {
  const byHolder = new Map<string, Set<string>>();
  const byObject = new Map<unknown, Set<string>>();
  const walk = (value: unknown, holder: string): void => {
    if (!isObject(value) || ArrayBuffer.isView(value)) return;
    if (Array.isArray(value)) {
      for (const item of value) walk(item, holder);
      return;
    }
    const fields = remember(byHolder, holder, () => new Set<string>());
    for (const name of Object.keys(value)) fields.add(name);
    if (byObject.has(value)) return;
    byObject.set(value, fields);
    for (const [name, inner] of Object.entries(value)) walk(inner, name);
  };
  walk(model, "");
  return byObject;
}

export class FieldReader {
  private known: Map<unknown, Set<string>> | undefined;
  private readonly optional = new Map<string, boolean>();

  constructor(private readonly model: unknown) {}

  read(base: unknown, names: string[], line?: number): unknown {
    let value = base;
    for (const name of names) {
      if (value === null || value === undefined) return value;
      const holder: Record<string, unknown> = Object(value);
      if (!Object.hasOwn(holder, name) && !this.mayLack(value, name)) {
        const hint = isObject(value) ? suggest(name, Object.keys(value)) : "";
        throw new InputError(
          `there is no field "${name}" here.${hint} If this is a copy of an older built-in template, copy it again.`,
          undefined,
          line,
        );
      }
      value = Object.hasOwn(holder, name) ? holder[name] : undefined;
    }
    return value;
  }

  private mayLack(holder: unknown, name: string): boolean {
    if (Array.isArray(holder)) return /^\d+$/.test(name);
    if (!isObject(holder) || holder === this.model) return false;
    this.known ??= fieldsByObject(this.model);
    const { known } = this;
    if (known.get(holder)?.has(name)) return true;
    if (!declaredNames.includes(` ${name} `)) return false;
    // Records of plain values, such as metrics, are sparse. Otherwise a field that is found elsewhere has moved.
    return (
      !Object.values(holder).some(isObject) ||
      remember(this.optional, name, () => ![...new Set(known.values())].some((fields) => fields.has(name)))
    );
  }
}
