// Drawing one sheet as SVG. Story text only ever becomes a text node.

const chart = JSON.parse(document.getElementById("chart").textContent);

const FONT = "Arial, Helvetica, sans-serif";
const PIXELS_PER_POINT = 1.2;
const INDENT = 10;
const GROUP_GAP = 4;
const DASHES = { solid: "none", dashed: "6 4", dotted: "2 4" };
const INSETS = { rings: 22, octagon: 14, hexagon: 18 };
const MOST_PARTS_IN_LAYERS = 12;

const ruler = document.createElement("canvas").getContext("2d");

function svg(name, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

function fontOf({ size, bold, italic }) {
  return `${italic ? "italic " : ""}${bold ? "bold " : ""}${size * PIXELS_PER_POINT}px ${FONT}`;
}

// Measures groups of lines, each of which is [text, style, depth].
function textBlock(groups) {
  const block = { width: 0, height: 0, rows: [] };
  for (const group of groups) {
    if (block.rows.length) block.height += GROUP_GAP;
    for (const [text, style, depth] of group) {
      const face = chart.faces[style];
      const indent = Math.min(depth, 8) * INDENT;
      ruler.font = fontOf(face);
      block.width = Math.max(block.width, indent + ruler.measureText(text).width);
      block.rows.push({ text, face, indent, baseline: block.height + face.size * PIXELS_PER_POINT });
      block.height += face.size * PIXELS_PER_POINT * 1.28;
    }
  }
  return block;
}

function drawText(block, top, centred, className) {
  const group = svg("g", { class: className, "text-anchor": centred ? "middle" : "start" });
  for (const { text, face, indent, baseline } of block.rows) {
    const line = svg("text", { x: centred ? 0 : indent - block.width / 2, y: top + baseline, fill: face.colour }, text);
    line.style.font = fontOf(face);
    group.append(line);
  }
  return group;
}

// A shape of this size, centred on the origin.
function drawShape(look, width, height) {
  const [x, y] = [width / 2, height / 2];
  const paint = { fill: look.fill, stroke: look.border, "stroke-width": look.width };
  if (look.dashed) paint["stroke-dasharray"] = DASHES.dashed;
  const box = (inset, radius) =>
    svg("rect", {
      x: inset - x,
      y: inset - y,
      width: width - 2 * inset,
      height: height - 2 * inset,
      rx: radius,
      ...paint,
    });
  const polygon = (...corners) => svg("polygon", { points: corners.join(" "), ...paint });
  const cut = Math.min(14, height / 3);
  switch (look.shape) {
    case "rounded":
      return [box(0, Math.min(9, y / 2))];
    case "double":
      return [box(0, 0), box(3.5, 0)];
    case "rings":
      return [box(0, Math.min(y, 30)), box(3.5, Math.min(y, 30) - 3.5)];
    case "octagon":
      return [
        polygon(
          [cut - x, -y],
          [x - cut, -y],
          [x, cut - y],
          [x, y - cut],
          [x - cut, y],
          [cut - x, y],
          [-x, y - cut],
          [-x, cut - y],
        ),
      ];
    case "hexagon":
      return [polygon([cut - x, -y], [x - cut, -y], [x, 0], [x - cut, y], [cut - x, y], [-x, 0])];
    case "note":
      return [polygon([-x, -y], [x - cut, -y], [x, cut - y], [x, y], [-x, y])];
    case "folder":
      return [polygon([-x, -y - 5], [28 - x, -y - 5], [33 - x, -y], [x, -y], [x, y], [-x, y])];
    default:
      return [box(0, 0)];
  }
}

function strokeAttributes(stroke) {
  return { stroke: stroke.colour, "stroke-width": stroke.width * 1.2, "stroke-dasharray": DASHES[stroke.dash] };
}

function measureNode(number, sheet) {
  const node = chart.nodes[number];
  const look = chart.looks[node.look];
  // A chapter's name that is too long for the box is still in the panel.
  const namesChapter =
    node.chapter?.length < 40 && ![sheet.title, sheet.title.split(", part ")[0]].includes(node.chapter);
  const head = textBlock([namesChapter ? [...node.head, [`in ${node.chapter}`, "note", 0]] : node.head]);
  const body = textBlock(node.body ?? []);
  const inset = INSETS[look.shape] ?? 12;
  const width = Math.max(head.width, body.width, 36) + 2 * inset + 4;
  const height = head.height + (body.height && body.height + GROUP_GAP) + 20;
  return { number, node, look, head, body, inset, width, height, first: node.start };
}

function drawNode(box) {
  const { node, look, head, body, width, height } = box;
  const top = 10 - height / 2;
  const name = [...node.head.map(([text]) => text), ...(node.findings ?? []).map((finding) => finding.rule)];
  box.element = svg(
    "g",
    {
      class: "node",
      transform: `translate(${box.x},${box.y})`,
      tabindex: -1,
      role: "button",
      "aria-label": name.join(", "),
    },
    svg("rect", {
      class: "halo",
      x: -width / 2 - 6,
      y: -height / 2 - 6,
      width: width + 12,
      height: height + 12,
      rx: 12,
    }),
    ...drawShape(look, width, height),
    drawText(head, top, true, "head"),
    drawText(body, top + head.height + GROUP_GAP, look.shape in INSETS || Boolean(node.members), "detail"),
  );
  box.element.dataset.node = box.number;
  return box.element;
}

function drawArrow(edge) {
  const own = chart.strokes[edge.kind];
  const stroke = edge.paths.length ? { ...chart.pathStroke, dash: own.dash } : own;
  const tip = ({ x, y, angle }, shape, fill) =>
    svg("path", { d: shape, transform: `translate(${x},${y}) rotate(${angle})`, fill, stroke: stroke.colour });
  const head = "M0,0L-8,-3.5V3.5Z";
  edge.element = svg(
    "g",
    { class: "arrow" },
    svg("path", { class: "line", d: edge.path, ...strokeAttributes(stroke) }),
  );
  if (edge.kind !== "home") edge.element.append(tip(edge.ends[1], head, stroke.colour));
  if (edge.twoWay || edge.kind === "call")
    edge.element.append(tip(edge.ends[0], head, edge.twoWay ? stroke.colour : "white"));
  if (edge.label) {
    const { x, y, width, height, block } = edge.label;
    const backing = svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 4 });
    const text = drawText(block, 2 - height / 2, true, "");
    edge.element.append(svg("g", { class: "label", transform: `translate(${x},${y})` }, backing, text));
  }
  return edge.element;
}

// Replaces what is in `scene`. Gives the boxes by node number, the edges, and whether labels had to be left out.
function drawSheet(sheet, scene, aspect) {
  const boxes = new Map(sheet.nodes.map((number) => [number, measureNode(number, sheet)]));
  const edges = sheet.arrows.map(([source, target, kind, label, twoWay, paths]) => {
    const block = textBlock(chart.labels[label].drawn);
    const size = block.rows.length ? { block, width: block.width + 6, height: block.height + 4 } : null;
    return { from: boxes.get(source), to: boxes.get(target), kind, twoWay, paths, label: size };
  });
  const all = [...boxes.values()];
  const isOverview = all[0].node.kind === "part";
  const isCrowded = edges.length > 3 * all.length;
  const inRows = (isOverview && (all.length > MOST_PARTS_IN_LAYERS || isCrowded)) || !layOutInLayers(all, edges);
  if (inRows) layOutInRows(all, edges, aspect);
  scene.replaceChildren();
  for (const edge of edges) scene.append(drawArrow(edge));
  for (const box of all) scene.append(drawNode(box));
  scene.classList.toggle("crowded", inRows && isCrowded);
  return { boxes, edges, isOverview, lacksLabels: inRows && !isOverview };
}
