import { type Document, isMap, isSeq, parseDocument, type YAMLMap } from "yaml";
import type { Project } from "../../project/config.js";
import { writeWhole } from "../../project/whole-file.js";
import { fold } from "../../support/text.js";
import { YAML_STYLE } from "../folder/data-folder.js";

/** Changes a run.yaml that people may have edited. Their comments, order and quotes stay. */
export class RunFileEdit {
  private readonly document: Document;
  private readonly before: string;

  constructor(
    private readonly project: Project,
    private readonly path: string,
  ) {
    this.document = parseDocument(project.files.text(path), { schema: "failsafe" });
    this.before = this.document.toString(YAML_STYLE);
  }

  /** Undefined takes the key away. */
  set(at: string[], value: unknown): void {
    const { map, key } = this.find(at);
    // The failsafe schema, which keeps `0734` as it was typed, knows only text.
    const asText = (_: string, item: unknown): unknown => (typeof item === "number" ? String(item) : item);
    if (map?.get(key) === value) return;
    if (value === undefined) map?.delete(key);
    else map?.set(key, this.document.createNode(JSON.parse(JSON.stringify(value, asText)), { flow: true }));
  }

  /** Adds to a list that holds `items`, and may have been written as one bare item. */
  append(at: string[], items: string[], item: string): void {
    const { map, key } = this.find(at);
    const list = map?.get(key, true);
    if (isSeq(list)) list.add(this.document.createNode(item));
    else
      map?.set(
        key,
        Object.assign(this.document.createNode([...items, item], { flow: true }), { comment: list?.comment }),
      );
  }

  save(): void {
    const after = this.document.toString(YAML_STYLE);
    if (after !== this.before) writeWhole(this.project.files.locate(this.path), after, this.path);
  }

  /** Keys may have been typed in any case. */
  private find(
    [name = "", ...rest]: string[],
    node: unknown = this.document.contents,
  ): { map: YAMLMap | null; key: unknown } {
    if (!isMap(node)) return { map: null, key: name };
    const pair =
      node.items.find(({ key }) => String(key) === name) ??
      node.items.find(({ key }) => fold(String(key)) === fold(name));
    return rest.length > 0 ? this.find(rest, pair?.value ?? null) : { map: node, key: pair?.key ?? name };
  }
}
