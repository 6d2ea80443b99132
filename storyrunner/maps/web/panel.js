// What the side panel shows: a guide to the map, one state, or the results of a search.

const PAGE_LENGTH = 50;
const FIRST_PROBLEMS = 8;
const KIND_NAMES = {
  room: "room",
  win: "winning ending",
  lose: "losing ending",
  neutral: "ending",
  missing: "missing: the story links here, but has no such state",
  anywhere: "holds in every state",
  thing: "a thing, wherever it is",
  stub: "not on this sheet",
};
const LINK_NAMES = { onward: "goes on to", return: "goes on to", event: "may lead to", call: "calls", home: "has" };

const ownNodes = chart.nodes.slice(0, chart.ownNodes);
const linksFrom = chart.nodes.map(() => []);
const linksTo = chart.nodes.map(() => []);
for (const link of chart.links) {
  linksFrom[link[0]].push(link);
  linksTo[link[1]].push(link);
}

// A state's address is its id, so that it outlives edits to the story.
const numbersByAddress = new Map();
const addresses = chart.nodes.map((node, number) => {
  const byId = node.id && `#state=${encodeURIComponent(node.id)}`;
  const address = byId && !numbersByAddress.has(byId) ? byId : `#node=${number}`;
  numbersByAddress.set(address, number);
  return address;
});

function html(name, className, ...children) {
  const element = document.createElement(name);
  if (className) element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

function anchor(address, words) {
  return Object.assign(html("a", "", words), { href: address, dir: "auto" });
}

function nodeLink(number) {
  return anchor(addresses[number], chart.nodes[number].title || '""');
}

// A long list grows a page at a time, and says how much is left.
function list(items, draw, { className = "", firstPage = PAGE_LENGTH } = {}) {
  const element = html("ul", className);
  const extend = (first) => {
    const end = first + (first ? PAGE_LENGTH : firstPage);
    const rows = items.slice(first, end).map((item) => html("li", "", ...draw(item)));
    element.append(...rows);
    const left = items.length - end;
    if (left > 0) {
      const more = html("li", "", html("button", "", `Show more (${left.toLocaleString("en")} left)`));
      more.firstChild.addEventListener("click", () => {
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

function section(title, items, draw, options) {
  return items.length ? [html("h3", "", title), list(items, draw, options)] : [];
}

function styledLine([text, style, depth]) {
  const { colour, bold, italic } = chart.faces[style];
  const element = Object.assign(html("div", "", text), { dir: "auto" });
  Object.assign(element.style, { color: colour, marginLeft: `${Math.min(depth, 8)}em` });
  Object.assign(element.style, { fontWeight: bold ? "600" : "", fontStyle: italic ? "italic" : "" });
  return element;
}

function findingDetails({ severity, rule, message, help, place, path, moves }) {
  const element = html("div", "finding", styledLine([`${severity}: ${rule}`, severity, 0]), html("div", "", message));
  element.style.borderColor = chart.faces[severity].colour;
  element.append(html("div", "", `help: ${help}`), html("div", "quiet", place));
  if (path) {
    const steps = html("ol", "");
    for (const move of moves) steps.append(html("li", "", move));
    element.append(
      html("p", "", moves.length ? `Path ${path}, from the start:` : "It happens before any move."),
      steps,
    );
  }
  return [element];
}

function nodePanel(number) {
  const node = chart.nodes[number];
  const facts = [node.id !== node.title && node.id, node.start && "start", KIND_NAMES[node.kind], node.chapter];
  const paragraph = ([lead, words]) => [
    Object.assign(html("div", "prose", lead && html("span", "quiet", lead), words), { dir: "auto" }),
  ];
  const wayOn = ([, target, kind, label]) => [
    ...chart.labels[label].lines.map(styledLine),
    html("div", "", html("span", "quiet", `${LINK_NAMES[kind] ?? "→"} `), nodeLink(target)),
  ];
  const wayIn = ([source, , , label]) => [
    nodeLink(source),
    " ",
    html("span", "quiet", chart.labels[label].lines[0]?.[0]),
  ];
  return [
    Object.assign(html("h2", "", node.title), { dir: "auto" }),
    html("div", "quiet", facts.filter(Boolean).join(" · ")),
    html("div", "quiet", node.place),
    ...section("Problems", node.findings ?? [], findingDetails),
    ...section("Text", node.text ?? [], paragraph),
    ...(node.lines ? [html("h3", "", "Here"), ...node.lines.map(styledLine)] : []),
    ...section("Ways on", linksFrom[number], wayOn),
    ...section("Ways in", linksTo[number], wayIn),
    ...section("States", node.members ?? [], (member) => [nodeLink(member)]),
  ];
}

function legendEntries() {
  const sample = (...parts) =>
    svg("svg", { width: 38, height: 22, viewBox: "-19 -11 38 22", "aria-hidden": true }, ...parts);
  return [
    ...chart.legend.nodes.map(([look, name]) => [sample(...drawShape(look, 34, 18)), name]),
    ...chart.legend.links.map(([stroke, name]) => [
      sample(svg("path", { d: "M-17,0H17", ...strokeAttributes(stroke) })),
      name,
    ]),
    ...chart.legend.words.map(([style, name]) => [styledLine([name, style, 0])]),
  ];
}

function guidePanel(isOverview) {
  const numbers = [...ownNodes.keys()];
  const problems = numbers.flatMap((number) => (ownNodes[number].findings ?? []).map((finding) => [number, finding]));
  problems.sort(([, a], [, b]) => a.severity.localeCompare(b.severity));
  const problem = ([number, { severity, rule }]) => [
    styledLine([`${severity}: ${rule}`, severity, 0]),
    nodeLink(number),
  ];
  const endings = numbers.filter((number) => ["win", "lose", "neutral"].includes(ownNodes[number].kind));
  const keys = [
    ["/", "search"],
    ["← ↑ ↓ →", "move between boxes"],
    ["Shift + arrow", "pan"],
    ["Enter", "open"],
    ["Esc", "close, or go up"],
    ["+ − 0", "zoom in, out, to fit"],
  ];
  return [
    html("p", "", isOverview ? "Click a part to see its states." : "Click a state to read it."),
    ...chart.notes.map((note) => html("p", "", note)),
    ...section("Problems", problems, problem, { firstPage: FIRST_PROBLEMS }),
    ...section("Legend", legendEntries(), (entry) => entry, { className: "legend" }),
    ...section("Keys", keys, ([key, job]) => [html("kbd", "", key), ` ${job}`]),
    ...section("Endings", endings, (number) => [
      nodeLink(number),
      " ",
      html("span", "quiet", KIND_NAMES[ownNodes[number].kind]),
    ]),
  ];
}

const searchable = [];

function fold(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

// The nodes that have every word. Those that have them in their names come first.
function search(query) {
  if (!searchable.length) {
    ownNodes.forEach((node, number) => {
      const labels = linksFrom[number].flatMap((link) => chart.labels[link[3]].lines);
      const pieces = [
        ...(node.text ?? []).map(([, words]) => words),
        ...[...(node.lines ?? []), ...labels].map(([words]) => words),
        ...(node.findings ?? []).map(({ rule, message }) => `${rule}: ${message}`),
        node.chapter ?? "",
      ];
      const names = [node.title, node.id ?? ""].map(fold);
      searchable.push({ number, names, pieces, all: [...names, fold(pieces.join("\n"))].join("\n") });
    });
  }
  const phrase = fold(query).trim();
  const words = phrase.split(/\s+/);
  const rank = ({ names, all }) =>
    names.includes(phrase) ? 0 : names.some((name) => name.includes(phrase)) ? 1 : all.includes(phrase) ? 2 : 3;
  return searchable
    .filter(({ all }) => words.every((word) => all.includes(word)))
    .map((entry) => ({ ...entry, rank: rank(entry), wanted: entry.all.includes(phrase) ? phrase : words[0] }))
    .sort((a, b) => a.rank - b.rank);
}

function excerpt({ pieces, wanted }) {
  const piece = pieces.find((words) => fold(words).includes(wanted)) ?? pieces[0];
  const start = Math.max(0, fold(piece).indexOf(wanted) - 30);
  return (start ? "…" : "") + piece.slice(start, start + 90) + (piece.length > start + 90 ? "…" : "");
}

function resultsPanel(results) {
  const count = `${results.length.toLocaleString("en")} ${results.length === 1 ? "match" : "matches"}`;
  return [
    html("h2", "", count),
    list(results, (result) => [nodeLink(result.number), html("div", "quiet", excerpt(result))]),
  ];
}
