// Drawing one sheet as SVG. Story text only ever becomes a text node.

const FONT = "Arial, Helvetica, sans-serif";
const PIXELS_PER_POINT = 1.2;
const INDENT = 10;
const GROUP_GAP = 4;
const DASHES = { solid: "none", dashed: "6 4", dotted: "2 4" };
/** @type {Record<string, number>} */
const INSETS = { rings: 22, octagon: 14, hexagon: 18 };
const MOST_PARTS_IN_LAYERS = 12;

const ruler = sure(document.createElement("canvas").getContext("2d"));

/** @param {string} name @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function svg(name, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}

/** @param {Face} given */
function fontOf({ size, bold, italic }) {
  return `${italic ? "italic " : ""}${bold ? "bold " : ""}${size * PIXELS_PER_POINT}px ${FONT}`;
}

/** Measures groups of lines. @param {Line[][]} groups */
function textBlock(groups) {
  /** @type {TextBlock} */
  const block = { width: 0, height: 0, rows: [] };
  for (const group of groups) {
    if (block.rows.length) block.height += GROUP_GAP;
    for (const [text, style, depth] of group) {
      const face = diagram.faces[style];
      const indent = Math.min(depth, 8) * INDENT;
      ruler.font = fontOf(face);
      block.width = Math.max(block.width, indent + ruler.measureText(text).width);
      block.rows.push({ text, face, indent, baseline: block.height + face.size * PIXELS_PER_POINT });
      block.height += face.size * PIXELS_PER_POINT * 1.28;
    }
  }
  return block;
}

/** @param {TextBlock} block @param {number} top @param {boolean} centred @param {string} className */
function drawText(block, top, centred, className) {
  const group = svg("g", { class: className, "text-anchor": centred ? "middle" : "start" });
  for (const { text, face, indent, baseline } of block.rows) {
    const line = svg("text", { x: centred ? 0 : indent - block.width / 2, y: top + baseline, fill: face.colour }, text);
    line.style.font = fontOf(face);
    group.append(line);
  }
  return group;
}

/** A shape of this size, centred on the origin. @param {Look} look @param {number} width @param {number} height */
function drawShape(look, width, height) {
  const [x, y] = [width / 2, height / 2];
  const dash = DASHES[look.dashed ? "dashed" : "solid"];
  const paint = { fill: look.fill, stroke: look.border, "stroke-width": look.width, "stroke-dasharray": dash };
  /** @param {number} inset @param {number} radius */
  const box = (inset, radius) =>
    svg("rect", {
      x: inset - x,
      y: inset - y,
      width: width - 2 * inset,
      height: height - 2 * inset,
      rx: radius,
      ...paint,
    });
  /** @param {number[][]} corners */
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

/** @param {Stroke} stroke */
function strokeAttributes(stroke) {
  return { stroke: stroke.colour, "stroke-width": stroke.width * 1.2, "stroke-dasharray": DASHES[stroke.dash] };
}

/** @param {number} number @param {Sheet} sheet @returns {DrawnBox} */
function measureNode(number, sheet) {
  const node = diagram.entries[number];
  const [lookNumber, heading, lines] = sure(node.box);
  const look = diagram.looks[lookNumber];
  const { chapter } = node;
  // A chapter's name that is too long for the box is still in the panel.
  const namesChapter =
    chapter && chapter.length < 40 && ![sheet.title, sheet.title.split(", part ")[0]].includes(chapter);
  const head = textBlock([namesChapter ? [...heading, [`in ${chapter}`, "note", 0]] : heading]);
  const body = textBlock(lines);
  const inset = INSETS[look.shape] ?? 12;
  const width = Math.max(head.width, body.width, 36) + 2 * inset + 4;
  const height = head.height + (body.height && body.height + GROUP_GAP) + 20;
  const name = [...heading.map(([text]) => text), ...(node.findings ?? []).map((finding) => finding.rule)].join(", ");
  const element = svg("g", { class: "node", tabindex: -1, role: "button", "aria-label": name, "data-node": number });
  return { number, node, look, head, body, inset, width, height, element, x: 0, y: 0, first: node.start };
}

/** @param {DrawnBox} box */
function drawNode(box) {
  const { node, look, head, body, width, height } = box;
  const top = 10 - height / 2;
  box.element.setAttribute("transform", `translate(${box.x},${box.y})`);
  box.element.append(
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
  return box.element;
}

/** @param {DrawnEdge} edge */
function drawArrow(edge) {
  const own = diagram.strokes[edge.kind];
  const stroke = edge.paths.length ? { ...diagram.pathStroke, dash: own.dash } : own;
  /** @param {Tip} end @param {string} shape @param {string} fill */
  const tip = ({ x, y, angle }, shape, fill) =>
    svg("path", { d: shape, transform: `translate(${x},${y}) rotate(${angle})`, fill, stroke: stroke.colour });
  const head = "M0,0L-8,-3.5V3.5Z";
  edge.element.append(svg("path", { class: "line", d: edge.path, ...strokeAttributes(stroke) }));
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

/**
 * Replaces what is in `scene`. Gives the boxes by node number, the edges, and whether labels had to be left out.
 * @param {Sheet} sheet
 * @param {Element} scene
 * @param {number} aspect
 */
function drawSheet(sheet, scene, aspect) {
  const boxes = new Map(sheet.nodes.map((number) => [number, measureNode(number, sheet)]));
  /** @type {DrawnEdge[]} */
  const edges = sheet.arrows.map(([source, target, kind, words, twoWay, paths]) => {
    const block = textBlock(diagram.labels[words]);
    const size = { width: block.width + 6, height: block.height + 4, inset: 0 };
    const label = block.rows.length ? { block, ...size, x: 0, y: 0 } : null;
    const [from, to] = [sure(boxes.get(source)), sure(boxes.get(target))];
    return { from, to, kind, twoWay, paths, label, path: "", ends: [], element: svg("g", { class: "arrow" }) };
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
