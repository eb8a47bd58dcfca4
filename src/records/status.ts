// What people's free-form statuses mean.

export function isWithdrawn(status: string | null | undefined): boolean {
  return /^(?:withdrawn|retracted)/i.test(status ?? "");
}

/** Its change was not taken, or its measurements were withdrawn. */
export function isRejected(status: string | null | undefined): boolean {
  const refused = /^(?:rejected|declined|abandoned|dropped|reverted|not[ -](?:adopted|accepted|merged))/i;
  return refused.test(status ?? "") || isWithdrawn(status);
}

export function isAdopted(status: string | null | undefined): boolean {
  return /^(?:accepted|adopted|merged|implemented|shipped|landed)/i.test(status ?? "");
}

/** A proposal replaces nothing yet, and a rejected one never will. */
export function canSupersede(status: string | null | undefined): boolean {
  return !/^(?:proposed|draft)/i.test(status ?? "") && !isRejected(status);
}
