// Ties the page together. The address after # says what is on show, so Back and bookmarks work.

const [frame, scene, panel, searchBox, trail, notice] = ["map", "scene", "panel", "search", "trail", "notice"].map(
  (id) => document.getElementById(id),
);
const camera = new Camera(frame, scene);
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_STEP = 1.3;
const PAN_STEP = 80;

// Where there are several sheets, the first is the overview, and its nth box opens the nth of the rest.
const sheetOf = new Map();
chart.sheets.forEach((sheet, index) => sheet.nodes.forEach((number) => sheetOf.set(number, index)));

let shown = null;
let chosen = null;
let cursor = null;
let found = new Set();

function addressOfSheet(index) {
  return `#sheet=${index}`;
}

function go(address) {
  if (location.hash === address) follow();
  else location.hash = address;
}

function follow() {
  chosen = numbersByAddress.get(location.hash) ?? null;
  const asked = chosen === null ? Number(location.hash.match(/^#sheet=(\d+)$/)?.[1]) : sheetOf.get(chosen);
  const index = chart.sheets[asked] ? asked : 0;
  const stayInPanel = chosen !== null && panel.contains(document.activeElement);
  const isFirst = !shown;
  if (index !== shown?.index) openSheet(index);
  showPanel(chosen === null ? guidePanel(shown.isOverview) : nodePanel(chosen));
  highlight();
  moveCursor(shown.boxes.get(chosen) ?? cursor, !isFirst);
  if (stayInPanel) panel.focus();
}

function openSheet(index) {
  const left = shown?.index;
  const sheet = chart.sheets[index];
  frame.classList.remove("far");
  shown = { index, ...drawSheet(sheet, scene, camera.size.width / (camera.size.height || 1)) };
  const boxes = [...shown.boxes.values()];
  const highest = (best, box) => (box.y < best.y ? box : best);
  const own = boxes.filter((box) => box.node.kind !== "stub");
  const cameFrom = shown.isOverview && boxes[left - 1];
  cursor = shown.boxes.get(chosen) || cameFrom || boxes.find((box) => box.first) || own.reduce(highest);
  camera.open(cursor, shown.isOverview);
  trail.replaceChildren(...(index ? [anchor(addressOfSheet(0), chart.sheets[0].title), " › "] : []), sheet.title);
  notice.textContent = shown.lacksLabels ? "Too many links to label here. Click a state to read its links." : "";
}

function showPanel(contents) {
  panel.replaceChildren();
  for (const element of contents) panel.append(element);
  panel.scrollTop = 0;
}

// Brings forward the links of the chosen state and the paths to its problems, and rings what a search found.
function highlight(centre = chosen) {
  const paths = (chart.nodes[centre]?.findings ?? []).map((finding) => finding.path);
  scene.classList.toggle("focused", centre !== null);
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

// The map is one stop for the Tab key, and the arrow keys move within it.
function moveCursor(box, focus = true) {
  cursor.element.setAttribute("tabindex", -1);
  cursor = box;
  box.element.setAttribute("tabindex", 0);
  if (focus) box.element.focus({ preventScroll: true });
  camera.reveal(box);
}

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

function activate(number) {
  const { kind, members } = chart.nodes[number];
  if (kind === "part") go(addressOfSheet(sheetOf.get(members[0])));
  else go(addresses[kind === "stub" && members?.length === 1 ? members[0] : number]);
}

function runSearch() {
  const results = searchBox.value.trim() ? search(searchBox.value) : null;
  found = new Set(results?.map((result) => result.number));
  showPanel(results ? resultsPanel(results) : chosen === null ? guidePanel(shown.isOverview) : nodePanel(chosen));
  highlight();
}

function backOut() {
  const onlySearch = document.activeElement === searchBox || (searchBox.value && chosen === null);
  searchBox.value = "";
  runSearch();
  moveCursor(cursor);
  if (!onlySearch) go(addressOfSheet(chosen === null ? 0 : shown.index));
}

// Returns whether the key was used.
function press({ key, shiftKey, target }) {
  const onMap = frame.contains(target) || target === document.body;
  const links = [...panel.querySelectorAll("a, button")];
  if (key === "Escape") backOut();
  else if (target === searchBox && key === "Enter" && found.size) go(addresses[[...found][0]]);
  else if (target === searchBox && key === "ArrowDown") links[0]?.focus();
  else if (target === searchBox) return false;
  else if (key === "/") searchBox.focus();
  else if (key === "+" || key === "=") camera.zoom(ZOOM_STEP);
  else if (key === "-") camera.zoom(1 / ZOOM_STEP);
  else if (key === "0") camera.fit();
  else if (links.includes(target) && DIRECTIONS[key]?.[1]) links[links.indexOf(target) + DIRECTIONS[key][1]]?.focus();
  else if (!onMap) return false;
  else if (key in DIRECTIONS && shiftKey) camera.pan(...DIRECTIONS[key].map((sign) => -sign * PAN_STEP));
  else if (key in DIRECTIONS && target === document.body) moveCursor(cursor);
  else if (key in DIRECTIONS) step(DIRECTIONS[key]);
  else if (key === "Enter" || key === " ") activate(cursor.number);
  else return false;
  return true;
}

function nodeAt(event) {
  const element = event.target.closest(".node");
  return element && Number(element.dataset.node);
}

document.addEventListener("keydown", (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.altKey && !event.isComposing && press(event)) event.preventDefault();
});
frame.addEventListener("click", (event) => {
  if (camera.wasDragged) return;
  if (nodeAt(event) !== null) activate(nodeAt(event));
  else if (chosen !== null) go(addressOfSheet(shown.index));
});
frame.addEventListener("pointerover", (event) => {
  if (scene.classList.contains("crowded")) highlight(nodeAt(event) ?? chosen);
});
panel.addEventListener("click", (event) => {
  // A link to what is already chosen changes no address, and must still show it.
  if (event.target.hash === location.hash) follow();
});
searchBox.addEventListener("input", runSearch);
searchBox.addEventListener("focus", () => {
  searchBox.select();
  runSearch();
});
document.getElementById("zoom-in").addEventListener("click", () => camera.zoom(ZOOM_STEP));
document.getElementById("zoom-out").addEventListener("click", () => camera.zoom(1 / ZOOM_STEP));
document.getElementById("zoom-fit").addEventListener("click", () => camera.fit());
window.addEventListener("hashchange", follow);
follow();
