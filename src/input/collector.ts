import { METRICS, type MetricId } from "../gpu/metrics.js";
import type { Identity, Launch } from "../model/launch.js";
import { InputError } from "../support/errors.js";
import { clip, fold } from "../support/text.js";
import { type Catalog, type Column, OLD_DURATION } from "./catalog.js";
import { LIMITS } from "./limits.js";
import type { NumberStyle } from "./text/number-style.js";
import { eitherReading, isAmbiguous, plainNumber, type Reading, readNumber, undecorated } from "./text/numbers.js";

/** A launch whose rows are still arriving. */
export interface Draft extends Launch {
  doubts: { column: Column; text: string; reading: Reading }[] | null;
  sawNan: boolean;
  sawCounter: boolean;
}

const MISSING = /^(?:|-+|n\/?a|#n\/a|no data|null|none|[+-]?inf(?:inity)?|<overflow>|<invalid>)$/i;
const NAN = /^-?nan(?:\(ind\))?$/i;
const MOST_LAUNCHES_IN_DOUBT = 20_000;

/** Turns printed values into launches, holding them back only while the decimal mark is in doubt. */
export class Collector {
  /** The line being read, for errors that are found later. */
  line = 0;
  /** The metrics that were left out for their units. Only a time is worth refusing the file for. */
  readonly inUnknownUnits = new Set<string>();
  private waiting: Draft[] = [];
  private launches = 0;
  private table = 0;
  private launchesInTable = 0;
  private sawCounter = false;
  private missedCounter = false;

  constructor(
    readonly catalog: Catalog,
    readonly style: NumberStyle,
    private readonly emit: (launch: Launch) => void,
  ) {}

  /** Counters were asked for, and not one has a value. */
  get lacksEveryCounter(): boolean {
    return this.missedCounter && !this.sawCounter;
  }

  /** Returns how many launches the table had. */
  endTable(): number {
    const count = this.launchesInTable;
    this.launchesInTable = 0;
    this.table++;
    return count;
  }

  /** Without a position, launches ran in the order of their rows. */
  begin(identity: Identity, position = this.launchesInTable): Draft {
    this.launchesInTable++;
    if (++this.launches > LIMITS.launches) {
      throw new InputError(`over the limit of ${LIMITS.launches} launches; profile fewer with --launch-count`);
    }
    return {
      identity,
      table: this.table,
      position,
      hasStart: false,
      values: [],
      durationStep: 0,
      printed: 0,
      failed: false,
      hasRules: false,
      advice: null,
      doubts: null,
      sawNan: false,
      sawCounter: false,
    };
  }

  /** A value that nobody asked for is still of use while it may show the file's decimal mark. */
  needsValue(column: Column | null): boolean {
    return column !== null || this.style.mark === undefined;
  }

  add(draft: Draft, column: Column | null, text: string): void {
    draft.printed++;
    if (column === null) {
      if (this.style.mark === undefined) this.style.observe(readNumber(text));
      return;
    }
    const plain = this.style.mark === "point" ? plainNumber(text, this.style.relied) : -1;
    if (plain >= 0) this.store(draft, column, plain, text);
    else this.addFormatted(draft, column, text);
  }

  /** Adds a figure that a form worked out itself. */
  addValue(draft: Draft, id: MetricId, value: number): void {
    const column = this.catalog.columnFor(id, METRICS[id].kind === "percent" ? "%" : "");
    if (column) draft.values[column.metric.slot] ??= value;
  }

  end(draft: Draft): void {
    draft.failed ||= (draft.sawNan && !draft.sawCounter) || draft.identity.grid?.includes(0) === true;
    this.sawCounter ||= draft.sawCounter;
    if (this.waiting.length === 0 && !draft.doubts) {
      this.emit(draft);
      return;
    }
    this.waiting.push(draft);
    if (this.style.mark !== undefined || !this.waiting[0]?.doubts) this.release();
    else if (this.waiting.length > MOST_LAUNCHES_IN_DOUBT) this.style.requireSettled();
  }

  finish(): void {
    this.style.requireSettled();
    this.release();
  }

  private release(): void {
    const { waiting } = this;
    this.waiting = [];
    for (const draft of waiting) {
      for (const { column, text, reading } of draft.doubts ?? []) {
        this.store(draft, column, reading[this.style.mark ?? "point"] ?? 0, text);
      }
      this.emit(draft);
    }
  }

  private addFormatted(draft: Draft, column: Column, text: string): void {
    const reading = readNumber(text);
    const value = eitherReading(reading);
    if (value === undefined) this.addNonNumber(draft, column, text);
    else if (!isAmbiguous(reading)) {
      this.style.observe(reading);
      this.store(draft, column, value, text);
    } else {
      // Counts have no fractions, and a percentage of a peak has no thousands.
      const grouped = text.includes(",") ? "point" : "comma";
      const fractional = text.includes(",") ? "comma" : "point";
      const percent = column.id !== null && column.metric.kind === "percent";
      if (this.style.mark === undefined) this.style.learn(column.whole ? grouped : percent ? fractional : undefined);
      this.style.doubt(text, reading, this.line);
      draft.sawCounter ||= column.isCounter;
      draft.doubts ??= [];
      draft.doubts.push({ column, text, reading });
    }
  }

  private addNonNumber(draft: Draft, column: Column, text: string): void {
    const bare = undecorated(text);
    if (NAN.test(bare)) {
      draft.sawNan = true;
      draft.failed ||= column.id === "duration";
    } else if (column.id !== null && !MISSING.test(bare)) {
      throw new InputError(`"${clip(text, 40)}" is not a number, but is given for ${column.metric.name}`);
    } else this.missedCounter ||= column.isCounter && /n\/a/i.test(bare);
  }

  private store(draft: Draft, column: Column, printed: number, text: string): void {
    const { metric } = column;
    if (column.badUnit !== null) {
      if (metric.kind === "time") throw unitError(column);
      this.inUnknownUnits.add(metric.name);
      return;
    }
    const value = printed * column.scale;
    if (column.id !== null && !(value >= 0 && value < 1e24)) {
      throw new InputError(`${clip(text, 40)} is not a possible value of ${metric.name}`);
    }
    const earlier = draft.values[metric.slot];
    if (earlier !== undefined) {
      if (column.id === "duration" && earlier !== value) {
        throw new InputError(
          "this launch already has another duration, so two runs were joined. Give each run its own file.",
        );
      }
      metric.ambiguous ||= column.id === null && earlier !== value;
      return;
    }
    draft.values[metric.slot] = value;
    draft.sawCounter ||= column.isCounter;
    if (column.id === "duration") draft.durationStep = lastDigit(printed, text) * column.scale;
  }
}

function lastDigit(value: number, text: string): number {
  let at = text.length - 1;
  while (at >= 0 && text.charCodeAt(at) >= 48 && text.charCodeAt(at) <= 57) at--;
  const decimals = text[at] === "." || text[at] === "," ? text.length - 1 - at : 0;
  return decimals === 3 && Number.isInteger(value) ? 1 : 10 ** -decimals;
}

function unitError({ metric, badUnit }: Column): InputError {
  if (badUnit === "" && metric.spellings.has(fold(OLD_DURATION)))
    return new InputError(
      "this report is from an ncu of 2019 or before, which saved no units. Profile the program with a newer one.",
    );
  const problem = badUnit === "" ? "has no unit" : `has the unknown unit "${badUnit}"`;
  return new InputError(
    `${metric.name} ${problem}. Export the capture again with --print-units base, keeping its units.`,
  );
}
