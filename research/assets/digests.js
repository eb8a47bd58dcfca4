// Material's search cuts `blur<17, 0>` or `matmul.cu:15` into words, and finds every page with a 0 or a 15.
// This looks for such a query as it was typed, and opens the fold that a result is in.
(() => {
  const MOST_PAGES = 50;
  const MOST_SECTIONS = 3;
  const APPENDIX = /#(?:full-kernel-names|terms|related)$/;
  const input = document.querySelector("[data-md-component=search-query]");
  const theirs = document.querySelector(".md-search-result__list");
  if (!input || !theirs) return;
  const base = new URL(`${JSON.parse(document.getElementById("__config").textContent).base}/`, location.href);

  /** Spaces do not matter. A whole pattern finds line 15, and not line 150. */
  function patternOf(query, isWhole) {
    const characters = [...query.replace(/\s/g, "")].map((one) => one.replace(/[^\w\u0080-\uffff]/, "\\$&"));
    const [start, end] = [/^\w/.test(query) && "(?<!\\w)", /\w$/.test(query) && "(?!\\w)"].map((edge) => (isWhole && edge) || "");
    return new RegExp(start + characters.join("\\s*") + end, "i");
  }

  /** From the strictest reading of a query to the loosest. Profilers and compilers each spell names and places their own way. */
  function readingsOf(query) {
    const place = query.replace(/(\.\w+)(?:\((\d+)\)|:(\d+)(?::\d+)?):?$/, "$1:$2$3");
    const file = place.replace(/^.*[\\/](?=[^\\/]+:\d+$)/, "");
    const uncast = place.replace(/(?<=[<,]\s*)\([\w :]+\)(?=-?\d)/g, "");
    const bare = uncast.replace(/^(?:__global__\s+)?void\s+/, "").replace(/(?<=[\w>])\(.*/, "");
    const numeric = bare.replace(/\b(?:true|false)\b/g, (word) => Number(word === "true"));
    return [true, false].flatMap((isWhole) => [...new Set([query, place, file, bare, numeric])].map((text) => ({ text, pattern: patternOf(text, isWhole) })));
  }

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  const decoder = document.createElement("textarea");
  function plain(html) {
    const text = html.replace(/<[^>]*>/g, "");
    if (!text.includes("&")) return text;
    decoder.innerHTML = text;
    return decoder.value;
  }

  let sections;
  function allSections() {
    sections ??= fetch(new URL("search/search_index.json", base))
      .then((response) => response.json())
      .then(({ docs }) =>
        docs.map(({ location, title, text }) => ({
          location,
          page: location.split("#")[0],
          title: plain(title),
          paragraphs: plain(text.replace(/<\/(?:p|pre|li)>/g, "\0").replaceAll("\n", " ").replaceAll("\0", "\n")).split("\n"),
        })),
      );
    return sections;
  }

  function preview(paragraph, pattern) {
    const { 0: found, index } = pattern.exec(paragraph);
    const [before, after] = [paragraph.slice(0, index), paragraph.slice(index + found.length)];
    return element("p", "", before.replace(/^.+(.{120})$/, "…$1"), element("mark", "", found), after.replace(/^(.{240}).+/, "$1…"));
  }

  function resultLink(location, query, ...content) {
    const article = element("article", "md-search-result__article md-typeset", ...content);
    // The Enter key follows the highest score.
    article.dataset.mdScore = "1e9";
    const address = new URL(location, base);
    address.searchParams.set("find", query);
    return Object.assign(element("a", "md-search-result__link", article), { href: address, tabIndex: -1 });
  }

  /** The pages that hold the text, those with most to say of it first. */
  function resultsFor({ text, pattern }, all) {
    const pages = new Map();
    for (const section of all) {
      if (!pages.has(section.page)) pages.set(section.page, { title: section.title, found: [], count: 0 });
      const hits = section.paragraphs.filter((paragraph) => pattern.test(paragraph));
      const isTitle = pattern.test(section.title);
      if (hits.length === 0 && !isTitle) continue;
      const page = pages.get(section.page);
      page.found.push({ ...section, hits });
      page.count += APPENDIX.test(section.location) ? 0.1 : hits.length + 3 * isTitle;
    }
    const ranked = [...pages.values()].filter(({ count }) => count > 0).sort((a, b) => b.count - a.count);
    const items = ranked.slice(0, MOST_PAGES).map(({ title, found }) => {
      found.sort((a, b) => APPENDIX.test(a.location) - APPENDIX.test(b.location));
      const parts = found.slice(0, MOST_SECTIONS).map(({ location, title: heading, hits }) =>
        resultLink(location, text, heading === title ? "" : element("h2", "", heading), ...hits.slice(0, 2).map((hit) => preview(hit, pattern))),
      );
      const head = resultLink(found[0].location, text, element("div", "md-search-result__icon md-icon"), element("h1", "", title));
      return element("li", "md-search-result__item", head, ...parts);
    });
    return { items, count: ranked.length };
  }

  const ours = element("ol", "md-search-result__list");
  const count = element("div", "md-search-result__meta");
  const exact = element("div", "", count, ours);

  async function search() {
    const typed = input.value;
    const query = typed.trim().replace(/^["`](.*)["`]$/, "$1");
    const all = /\w\s*[<(]|\w[_:./]+\w/.test(query) ? await allSections() : [];
    if (typed !== input.value) return;
    let found = { items: [], count: 0 };
    for (const reading of readingsOf(query)) if (found.count === 0) found = resultsFor(reading, all);
    ours.replaceChildren(...found.items);
    count.textContent = found.count === 1 ? "1 page holds this text" : `${found.count} pages hold this text`;
    const others = [...theirs.parentElement.children].filter((child) => child !== exact);
    for (const other of others) other.style.display = found.count > 0 ? "none" : "";
    if (found.count > 0) theirs.parentElement.prepend(exact);
    else exact.remove();
  }

  /** Opens the folds around the first match after the address's heading, and brings it into view. */
  function reveal() {
    const given = new URLSearchParams(location.search);
    const query = given.get("find") ?? given.get("h");
    const article = document.querySelector("article.md-content__inner");
    if (!query || !article) return;
    const heading = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    const blocks = [...article.querySelectorAll("p, li, td, th, pre, summary, h1, h2, h3")].filter(
      (block) => !heading || block === heading || heading.compareDocumentPosition(block) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    const patterns = [patternOf(query, true), ...[query, ...query.split(" ")].map((text) => patternOf(text, false))];
    const block = patterns.map((pattern) => blocks.find(({ textContent }) => pattern.test(textContent))).find(Boolean);
    if (!block) return;
    for (let fold = block.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    block.classList.add("digests-found");
    // After the browser and the theme have each scrolled to the heading.
    setTimeout(() => block.scrollIntoView({ block: "center" }), 200);
  }

  for (const event of ["input", "focus"]) input.addEventListener(event, search);
  input.form.addEventListener("reset", () => setTimeout(search));
  addEventListener("hashchange", reveal);
  if (window.document$) window.document$.subscribe(reveal);
  else reveal();
})();
