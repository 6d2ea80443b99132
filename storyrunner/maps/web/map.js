// Ties the page together. The address after # says what is on show, and a search is kept in the history's state, so
// Back and bookmarks work.

/** @template {Element} E @param {string} id @param {new () => E} type */
function byId(id, type) {
  const element = document.getElementById(id);
  return sure(element instanceof type ? element : null);
}

const [frame, scene] = ["map", "scene"].map((id) => byId(id, SVGGraphicsElement));
const [panel, trail, notice] = ["panel", "trail", "notice"].map((id) => byId(id, HTMLElement));
const searchBox = byId("search", HTMLInputElement);
const camera = new Camera(frame, scene);
/** @type {Record<string, number[]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_STEP = 1.3;
const PAN_STEP = 80;

// Where there are several sheets, the first is the overview, and its nth box opens the nth of the rest.
/** @type {Map<number | null, number>} */
const sheetOf = new Map();
diagram.sheets.forEach((sheet, index) => sheet.nodes.forEach((number) => sheetOf.set(number, index)));
/** How each sheet was left, so that coming back does not undo a zoom. @type {Camera["view"][]} */
const views = [];

/** @type {ReturnType<typeof drawSheet> & { index: number }} */
let shown;
/** @type {number | null} */
let chosen = null;
/** @type {DrawnBox} */
let cursor;
/** @type {Match[]} */
let matches = [];
/** The boxes to ring. @type {Set<number>} */
let found = new Set();

/** @param {number} index */
function addressOfSheet(index) {
  return `#sheet=${index}`;
}

/** @param {string} address */
function go(address) {
  if (location.hash !== address) {
    location.hash = address;
    return;
  }
  if (history.state) history.pushState(null, "");
  follow();
}

function follow() {
  /** @type {{ query?: string, picked?: number }} */
  const { query, picked = -1 } = history.state ?? {};
  chosen = numbersByAddress.get(location.hash) ?? null;
  const asked = chosen === null ? Number(location.hash.match(/^#sheet=(\d+)$/)?.[1]) : sheetOf.get(chosen);
  // What has no box is shown beside the sheet that is open.
  const index = asked === undefined ? (shown?.index ?? 0) : diagram.sheets[asked] ? asked : 0;
  const stayInPanel = chosen !== null && panel.contains(document.activeElement);
  const isFirst = !shown;
  if (index !== shown?.index) openSheet(index);
  if (query !== undefined) searchBox.value = query;
  showPanel(Boolean(query), picked);
  moveCursor(shown.boxes.get(chosen ?? -1) ?? cursor, !isFirst && !query);
  if (query) panel.querySelectorAll("a")[picked]?.focus();
  else if (stayInPanel) panel.focus();
}

/** @param {number} index */
function openSheet(index) {
  const left = shown?.index;
  const sheet = diagram.sheets[index];
  if (shown) views[left] = camera.view;
  frame.classList.remove("far");
  shown = { index, ...drawSheet(sheet, scene, camera.size.width / (camera.size.height || 1)) };
  const boxes = [...shown.boxes.values()];
  const own = boxes.filter((box) => box.node.kind !== "stub");
  const highest = own.reduce((best, box) => (box.y < best.y ? box : best));
  const cameFrom = shown.isOverview && boxes[left - 1];
  cursor = shown.boxes.get(chosen ?? -1) || cameFrom || boxes.find((box) => box.first) || highest;
  if (views[index]) camera.view = views[index];
  else camera.open(cursor, shown.isOverview);
  const way = index ? [anchor(addressOfSheet(0), diagram.sheets[0].title), " › "] : [];
  trail.replaceChildren(...way, Object.assign(html("span", "", sheet.title), { title: sheet.title }));
  notice.textContent = shown.lacksLabels ? "Too many links to label here. Click a state to read its links." : "";
}

/** @param {boolean} asResults */
function showPanel(asResults, picked = -1) {
  matches = searchBox.value.trim() ? search(searchBox.value) : [];
  const sought = chosen !== null && users[chosen] && !asResults ? [chosen] : matches.map((match) => match.number);
  found = withUsers(sought);
  const wanted = matches.find((match) => match.number === chosen)?.wanted ?? "";
  const own = () => (chosen === null ? guidePanel(shown.isOverview) : entryPanel(chosen, wanted));
  panel.replaceChildren(html("div", "", ...(asResults ? resultsPanel(matches, picked) : own())));
  panel.scrollTop = 0;
  if (!asResults) panel.querySelector("mark")?.scrollIntoView({ block: "nearest" });
  highlight();
}

// Brings forward the links of the chosen state and the paths to its problems, and rings what a search found.
function highlight(centre = chosen) {
  const paths = (diagram.entries[centre ?? -1]?.findings ?? []).map((finding) => finding.path);
  scene.classList.toggle("focused", shown.boxes.has(centre ?? -1));
  for (const { element, from, to, paths: own } of shown.edges) {
    element.classList.toggle(
      "near",
      from.number === centre || to.number === centre || own.some((path) => paths.includes(path)),
    );
  }
  for (const { element, number, node } of shown.boxes.values()) {
    element.classList.toggle("chosen", number === chosen);
    element.classList.toggle(
      "found",
      [number, ...(node.members ?? [])].some((member) => found.has(member)),
    );
  }
}

/** The map is one stop for the Tab key, and the arrow keys move within it. @param {DrawnBox} box */
function moveCursor(box, focus = true) {
  cursor.element.tabIndex = -1;
  cursor = box;
  box.element.tabIndex = 0;
  if (focus) box.element.focus({ preventScroll: true });
  camera.reveal(box);
}

/** @param {number[]} given */
function step([across, down]) {
  let best = { box: cursor, cost: Infinity };
  for (const box of shown.boxes.values()) {
    const ahead = (box.x - cursor.x) * across + (box.y - cursor.y) * down;
    const aside = Math.abs((box.x - cursor.x) * down + (box.y - cursor.y) * across);
    // Sideways the cursor keeps to its row, and up or down it takes the very next row, so no box is passed over.
    const cost = across ? ahead + aside * 1000 : ahead * 1000 + aside + (box.node.kind === "stub" ? 900 : 0);
    if (ahead > 1 && cost < best.cost) best = { box, cost };
  }
  moveCursor(best.box);
}

/** @param {number} number */
function activate(number) {
  const { kind, members = [] } = diagram.entries[number];
  if (kind === "part") go(addressOfSheet(sure(sheetOf.get(members[0]))));
  else go(addresses[kind === "stub" && members.length === 1 ? members[0] : number]);
}

// A search is one step in the history, however often its words change.
function runSearch() {
  const query = searchBox.value.trim() && searchBox.value;
  showPanel(Boolean(query));
  if (history.state) history.replaceState({ query }, "");
  else if (query) history.pushState({ query }, "");
}

function backOut() {
  const onlySearch =
    document.activeElement === searchBox || history.state?.query || (searchBox.value && chosen === null);
  searchBox.value = "";
  runSearch();
  moveCursor(cursor);
  if (!onlySearch) go(addressOfSheet(chosen === null ? 0 : shown.index));
}

/** Returns whether the key was used. @param {KeyboardEvent} given */
function press({ key, shiftKey, target }) {
  const onMap = target === document.body || (target instanceof Node && frame.contains(target));
  const links = /** @type {HTMLElement[]} */ ([...panel.querySelectorAll("a, button")]);
  const place = links.findIndex((link) => link === target);
  const direction = DIRECTIONS[key];
  if (key === "Escape") backOut();
  else if (target === searchBox && key === "Enter" && matches.length) go(addresses[matches[0].number]);
  else if (target === searchBox && key === "ArrowDown") links[0]?.focus();
  else if (target === searchBox) return false;
  else if (key === "/") searchBox.focus();
  else if (key === "+" || key === "=") camera.zoom(ZOOM_STEP);
  else if (key === "-") camera.zoom(1 / ZOOM_STEP);
  else if (key === "0") camera.fit();
  else if (place >= 0 && direction?.[1]) links[place + direction[1]]?.focus();
  else if (!onMap) return false;
  else if (direction && shiftKey) camera.pan(-direction[0] * PAN_STEP, -direction[1] * PAN_STEP);
  else if (direction && target === document.body) moveCursor(cursor);
  else if (direction) step(direction);
  else if (key === "Enter" || key === " ") activate(cursor.number);
  else return false;
  return true;
}

/** @param {Event} given */
function nodeAt({ target }) {
  const element = target instanceof Element ? target.closest(".node") : null;
  return element && Number(element.getAttribute("data-node"));
}

document.addEventListener("keydown", (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.altKey && !event.isComposing && press(event)) event.preventDefault();
});
frame.addEventListener("click", (event) => {
  if (camera.wasDragged) return;
  const number = nodeAt(event);
  if (number !== null) activate(number);
  else if (chosen !== null) go(addressOfSheet(shown.index));
});
frame.addEventListener("pointerover", (event) => {
  if (scene.classList.contains("crowded")) highlight(nodeAt(event) ?? chosen);
});
document.addEventListener("click", (event) => {
  const link = event.target;
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const picked = [...panel.querySelectorAll("a")].indexOf(link);
  if (history.state) history.replaceState({ ...history.state, picked }, "");
  go(link.hash);
});
searchBox.addEventListener("input", runSearch);
searchBox.addEventListener("focus", () => {
  searchBox.select();
  runSearch();
});
byId("zoom-in", HTMLElement).addEventListener("click", () => camera.zoom(ZOOM_STEP));
byId("zoom-out", HTMLElement).addEventListener("click", () => camera.zoom(1 / ZOOM_STEP));
byId("zoom-fit", HTMLElement).addEventListener("click", () => camera.fit());
window.addEventListener("popstate", follow);
follow();
