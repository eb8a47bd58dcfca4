// Every escape here reads the same in GitHub's Markdown and in MkDocs'.

// MkDocs shows the backslash of `\<` and `\~`, and the two disagree about `\|`. `$` starts mathematics on GitHub.
const NEEDS_ENTITY = /[&<>|~$]|\{(?=[{%#:])/g;
// An underscore between letters or digits is plain in both.
const NEEDS_BACKSLASH = /[\\`*[\]]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])/g;
const STARTS_BLOCK = /^(?:[#+=-]|\d+(?=[.)] ))|#$/g;

function entity(character: string): string {
  return `&#${character.codePointAt(0)};`;
}

/** Control characters and direction marks could break a row, or disguise what stands in it. */
function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, " ");
}

export function escapeText(text: string): string {
  if (/^[A-Za-z][A-Za-z\d ,.:-]*$/.test(text)) return text;
  const escaped = oneLine(text).replace(NEEDS_ENTITY, entity).replace(NEEDS_BACKSLASH, "\\$&");
  return escaped.replace(STARTS_BLOCK, (start) => entity(start) + start.slice(1));
}

/** Code that needs no Markdown parser to stay text. */
export function codeElement(text: string): string {
  return `<code>${oneLine(text).replace(/[^\p{L}\p{N} ,]/gu, entity)}</code>`;
}

/** GitHub notifies whoever a comment mentions outside code, even through an entity, but not across a word joiner. */
export function withoutMentions(markdown: string): string {
  return markdown.replace(/\\[\\`]|`[^`\n]*`|(@)(?=\w)/g, (text, at) => (at ? "@&#8288;" : text));
}

/** A pipe in a code span in a table works in only one of the two, so such text gets a `<code>` element. */
export function codeSpan(text: string): string {
  const line = oneLine(text).trim();
  if (line === "") return "";
  return /[|`]|\\$|<!--|--8<--/.test(line) ? codeElement(line) : `\`${line}\``;
}

export function codeBlock(text: string, language: string): string {
  const longest = Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

export function escapeUrl(url: string): string {
  if (/^[\w./-]*$/.test(url)) return url;
  return encodeURI(url.toWellFormed())
    .replace(/%25(?=[\dA-F]{2})/gi, "%")
    .replaceAll("(", "%28")
    .replaceAll(")", "%29");
}

export function escapeXml(text: string): string {
  return oneLine(text)
    .toWellFormed()
    .replace(/[\ufffe\uffff]/g, " ")
    .replace(/[&<>"']/g, entity);
}
