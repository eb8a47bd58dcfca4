import { posix } from "node:path";
import type { Templates } from "../pages/markdown/templates.js";
import { findRelated } from "../pages/related.js";
import type { Library } from "../records/library.js";
import { type StoredPage, withoutRecord } from "../records/page-record.js";
import { type RecordLink, recordLink } from "../records/record-link.js";
import type { DocRecord } from "../records/records.js";
import { present, remember } from "../support/collections.js";
import { isMeasured } from "./digest-page.js";
import { withHeaderLine } from "./standing/amend.js";

export const PAGE_LINK = /\]\(([^()\s:#]+\.md)/g;
const TIE = /^- \[[^\]]*\]\(([^()\s]+)\): .*/gm;
const SUMMARISED = /(?<=^### Digests summarised\n\n)(?:\|.*\n)+/m;
const RELATED = /^## Related\n\n(?:- .*\n)*/m;
const AFTER_RELATED = /^(?=## (?:Terms|Full kernel names)$)|(?![\s\S])/m;

/** Adds to a stored page what later records made of it: their links back, and the statuses of today. */
export class SiteTies {
  private readonly lines = new Map<DocRecord, { bare: string; whole: string }>();

  constructor(
    private readonly library: Library,
    private readonly templates: Templates,
    private readonly research: string,
  ) {}

  addedTo(page: StoredPage, history: string | null): string {
    const { library, templates } = this;
    const linked = present([...page.text.matchAll(PAGE_LINK)].map(([, href = ""]) => this.at(href)));
    const { found, more } = findRelated(page, linked, library);
    const related = templates.render("related", {
      linked: [] as RecordLink[],
      supersedes: [] as RecordLink[],
      found: found.map(({ record, ...relation }) => ({ ...relation, link: this.link(record) })),
      moreFound: more,
    });
    const hasHistory = history && isMeasured(page) && !page.text.includes(`](${history})`);
    const added = related.trimStart() + (hasHistory ? `\n${templates.phrase("history-link", { history })}\n` : "");
    let text = withoutRecord(page.text).replace(TIE, (line, href) => this.withStatus(line, this.at(href)));
    text = text.replace(SUMMARISED, (table) => this.withStatuses(table));
    if (added && RELATED.test(text)) text = text.replace(RELATED, (list) => `${list}${added}\n`);
    else if (added) text = text.replace(AFTER_RELATED, () => `\n## Related\n\n${added}\n`);
    const adrs = library.restingOn(page).map((adr) => this.link(adr));
    return adrs.length > 0 ? withHeaderLine(text, "ADRs", templates.phrase("adr-links", { adrs })) : text;
  }

  private at(href: string): DocRecord | undefined {
    return this.library.at(posix.join(this.research, href));
  }

  private link(record: DocRecord): RecordLink {
    return recordLink(record, this.library, this.research);
  }

  /** A table of digests with today's statuses as its last column, in place of any that an older page gave. */
  private withStatuses(table: string): string {
    const hasColumn = /^.*\| Status \|\n/.test(table);
    const rows = table.trimEnd().split("\n");
    const cells = rows.map((row, at) => {
      const record = this.at([...row.matchAll(PAGE_LINK)][0]?.[1] ?? "");
      return ["Status", "---"][at] ?? ((record && this.templates.phrase("status", this.link(record))) || "–");
    });
    return rows.map((row, at) => `${hasColumn ? row.replace(/(?<=\|)[^|]*\|$/, "") : row} ${cells[at]} |\n`).join("");
  }

  /** A line of Related with today's status, in place of none or of the one that an older page gave. */
  private withStatus(line: string, record: DocRecord | undefined): string {
    if (!record) return line;
    const { bare, whole } = remember(this.lines, record, () => ({
      bare: `- ${this.templates.phrase("record", { ...this.link(record), status: null, successor: null } as RecordLink)}`,
      whole: `- ${this.templates.phrase("record", this.link(record))}`,
    }));
    const rest = line.startsWith(bare) && /^(?: \(.*?\))?(, which .*)?$/.exec(line.slice(bare.length));
    return rest ? whole + (rest[1] ?? "") : line;
  }
}
