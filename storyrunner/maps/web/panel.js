// What the side panel shows: a guide to the map, one entry, or the results of a search.

const PAGE_LENGTH = 50;
const FIRST_FEW = 8;
// Further down than this, a thing or a named event is only a link.
const MOST_UNFOLDINGS = 3;
/** @type {Record<string, string>} */
const KIND_NAMES = {
  room: "room",
  win: "winning ending",
  lose: "losing ending",
  neutral: "ending",
  missing: "missing: the story links here, but has no such state",
  anywhere: "holds in every state",
  item: "item",
  character: "character",
  event: "named event",
  story: "the intro, the status and the values",
  stub: "not on this sheet",
};

/** @template {keyof HTMLElementTagNameMap} T @param {T} name @param {string} className @param {Child[]} children */
function html(name, className, ...children) {
  const element = document.createElement(name);
  if (className) element.className = className;
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} address @param {string} words */
function anchor(address, words) {
  return Object.assign(html("a", "", words), { href: address, dir: "auto" });
}

/** @param {number} number */
function entryLink(number) {
  return anchor(addresses[number], diagram.entries[number].title || '""');
}

/** A link, and what kind of entry it leads to. @param {number} number */
function kindedLink(number) {
  return [entryLink(number), " ", html("span", "quiet", KIND_NAMES[diagram.entries[number].kind])];
}

/**
 * A long list grows a page at a time, and says how much is left.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Child[]} draw
 */
function list(items, draw, { className = "", firstPage = PAGE_LENGTH } = {}) {
  const element = html("ul", className);
  /** @param {number} first @returns {HTMLElement[]} */
  const extend = (first) => {
    const end = first + (first ? PAGE_LENGTH : firstPage);
    const rows = items.slice(first, end).map((item) => html("li", "", ...draw(item)));
    element.append(...rows);
    const left = items.length - end;
    if (left > 0) {
      const button = html("button", "", `Show more (${left.toLocaleString("en")} left)`);
      const more = html("li", "", button);
      button.addEventListener("click", () => {
        more.remove();
        extend(end)[0].querySelector("a")?.focus();
      });
      element.append(more);
    }
    return rows;
  };
  extend(0);
  return element;
}

/**
 * @template Item
 * @param {string} title
 * @param {Item[]} items
 * @param {(item: Item) => Child[]} draw
 * @param {{ className?: string, firstPage?: number }} [options]
 */
function section(title, items, draw, options) {
  return items.length ? [html("h3", "", title), list(items, draw, options)] : [];
}

/** @param {string} style @param {number} depth @param {Child[]} children */
function styled(style, depth, ...children) {
  const element = Object.assign(html("div", style === "prose" ? style : "", ...children), { dir: "auto" });
  element.style.marginInlineStart = `${Math.min(depth, 8) * 0.9}em`;
  const { colour = "", bold = false, italic = false } = diagram.faces[style] ?? {};
  Object.assign(element.style, { color: colour, fontWeight: bold ? "600" : "", fontStyle: italic ? "italic" : "" });
  return element;
}

/** @param {string[]} parts */
function marked([before, words, after]) {
  return [before, words && html("mark", "", words), after];
}

/** @param {Finding} finding */
function findingDetails({ severity, rule, message, help, place, path, way = [] }) {
  const head = styled(severity, 0, `${severity}: ${rule}`, path !== undefined && ` (path ${path})`);
  const steps = way.map((line) => html("div", line.startsWith(" ") ? "step" : "", line.trim()));
  const element = html("div", "finding", head, html("div", "", message), path !== undefined && html("div", "way"));
  for (const step of steps) sure(element.lastElementChild).append(step);
  element.append(html("div", "", `help: ${help}`), html("div", "quiet", place));
  element.style.borderColor = diagram.faces[severity].colour;
  return [element];
}

/** @param {number} number */
function oddsOf(number) {
  const { odds } = diagram.entries[number];
  return odds && html("div", "odds", ...odds.map((figure) => styled("odds", 0, figure)));
}

/** The rows in groups, each of which starts at the margin. @param {number[]} numbers */
function grouped(numbers) {
  /** @type {Row[][]} */
  const groups = [];
  for (const row of numbers.map((number) => diagram.rows[number])) {
    if (row[2] && groups.length) groups[groups.length - 1].push(row);
    else groups.push([row]);
  }
  return groups;
}

/** @param {number} number @param {string} wanted What a search found here. */
function entryPanel(number, wanted) {
  const entry = diagram.entries[number];
  const facts = [entry.id !== entry.title && entry.id, entry.start && "start", KIND_NAMES[entry.kind], entry.chapter];
  const unfolded = new Set([number]);
  /** @param {Row} row @returns {HTMLElement[]} */
  const drawRow = ([text, style, depth, lead, target], indent = 0, unfoldings = 0) => {
    const words = target === null ? marked(around(text, wanted) ?? [text]) : [anchor(addresses[target], text || '""')];
    const element = styled(style, indent + depth, lead && html("span", "quiet", `${lead} `), ...words);
    if (target === null || !users[target] || unfolded.has(target) || unfoldings === MOST_UNFOLDINGS) return [element];
    unfolded.add(target);
    const inner = rowNumbersOf(target).map((row) => drawRow(diagram.rows[row], indent + depth + 1, unfoldings + 1));
    return [element, ...inner.flat()];
  };
  const sections = (entry.sections ?? []).flatMap(([title, rows]) => {
    const groups = grouped(rows);
    const hit = wanted ? groups.findIndex((group) => group.some(([text]) => fold(text).includes(wanted))) : 0;
    const firstPage = Math.max(PAGE_LENGTH, hit + 1);
    return section(title, groups, (group) => group.flatMap((row) => drawRow(row)), { firstPage });
  });
  const waysIn = diagram.waysIn.filter(([, target]) => target === number);
  return [
    Object.assign(html("h2", "", entry.title), { dir: "auto" }),
    html("div", "quiet", facts.filter(Boolean).join(" · ")),
    html("div", "quiet", entry.place),
    oddsOf(number),
    ...section("Problems", entry.findings ?? [], findingDetails),
    ...sections,
    ...section("Ways in", waysIn, ([source, , label]) => [entryLink(source), " ", html("span", "quiet", label)]),
    ...section(entry.kind === "event" ? "Used by" : "Starts in", [...(users[number] ?? [])], kindedLink),
    ...section("States", entry.members ?? [], (member) => [entryLink(member)]),
  ];
}

function legendEntries() {
  /** @param {SVGElement[]} parts */
  const sample = (...parts) =>
    svg("svg", { width: 38, height: 22, viewBox: "-19 -11 38 22", "aria-hidden": "true" }, ...parts);
  return [
    ...diagram.legend.nodes.map(([look, name]) => [sample(...drawShape(look, 34, 18)), name]),
    ...diagram.legend.links.map(([stroke, name]) => [
      sample(svg("path", { d: "M-17,0H17", ...strokeAttributes(stroke) })),
      name,
    ]),
    ...diagram.legend.words.map(([style, name]) => [styled(style, 0, name)]),
  ];
}

/** @param {boolean} isOverview */
function guidePanel(isOverview) {
  const problems = diagram.entries.flatMap(({ findings = [] }, number) => findings.map((each) => ({ ...each, number })));
  problems.sort((a, b) => a.severity.localeCompare(b.severity));
  /** @param {(typeof problems)[0]} problem */
  const problem = ({ severity, rule, number }) => [styled(severity, 0, `${severity}: ${rule}`), entryLink(number)];
  const story = ofKinds("story").filter((number) => rowNumbersOf(number).length);
  const keys = [
    ["/", "search"],
    ["← ↑ ↓ →", "move between boxes"],
    ["Shift + arrow", "pan"],
    ["Enter", "open"],
    ["Esc", "close, or go up"],
    ["+ − 0", "zoom in, out, to fit"],
  ];
  const few = { firstPage: FIRST_FEW };
  return [
    html("p", "", isOverview ? "Click a part to see its states." : "Click a state to read it."),
    ...diagram.notes.map((note) => html("p", "", note)),
    ...section("Problems", problems, problem, few),
    ...section("Legend", legendEntries(), (entry) => entry, { className: "legend" }),
    ...section("Endings", ofKinds("win", "lose", "neutral"), (number) => [...kindedLink(number), oddsOf(number)], {
      className: "endings",
    }),
    ...section("Outside the states", [...story, ...ofKinds("anywhere"), ...ofKinds(...SHARED_KINDS)], kindedLink, few),
    ...section("Keys", keys, ([key, job]) => [html("kbd", "", key), ` ${job}`]),
  ];
}

/** @param {Match[]} matches @param {number} picked The place of one that must be listed. */
function resultsPanel(matches, picked) {
  const count = `${matches.length.toLocaleString("en")} ${matches.length === 1 ? "match" : "matches"}`;
  /** @param {Match} match */
  const result = (match) => [...kindedLink(match.number), html("div", "quiet", ...marked(excerpt(match)))];
  return [html("h2", "", count), list(matches, result, { firstPage: Math.max(PAGE_LENGTH, picked + 1) })];
}
