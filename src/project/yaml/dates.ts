import { distinct } from "../../support/collections.js";

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const TIME_OF_DAY = /(?:T|,?\s+)\d{1,2}:\d\d.*$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+/i;

function iso(year: number, month: number, day: number): string[] {
  const date = new Date(Date.UTC(year, month - 1, day));
  const isReal = year >= 1000 && year <= 9999 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return isReal ? [date.toISOString().slice(0, 10)] : [];
}

/** Every date that the text can mean, as `2027-01-02`. `01/02/2027` means two. */
export function possibleDates(typed: string): string[] {
  const text = typed
    .trim()
    .replace(TIME_OF_DAY, "")
    .replace(WEEKDAY, "")
    .replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3");
  const [a = 0, b = 0, c = 0, extra] = (text.match(/\d+/g) ?? []).map(Number);
  const word = /[a-z]{3,}/i.exec(text)?.[0];
  if (word !== undefined) {
    const month = MONTHS.indexOf(word.slice(0, 3).toLowerCase()) + 1;
    return c === 0 ? iso(Math.max(a, b), month, Math.min(a, b)) : [];
  }
  if (extra !== undefined) return [];
  if (a > 31) return iso(a, b, c);
  // Only day-first countries write dates with full stops.
  return text.includes(".") ? iso(c, b, a) : distinct([...iso(c, b, a), ...iso(c, a, b)]);
}
