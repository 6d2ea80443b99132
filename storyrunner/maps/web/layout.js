// Placing the boxes of one sheet. Knows nothing of stories or of the page.
//
// A box is given its x and y. An edge is given `path`, and `ends`: the tip and the angle of each arrowhead.

const BOX_GAP = 26;
const EDGE_GAP = 12;
const LAYER_GAP = 24;
const GRID_GAP = 30;
const LOOP_REACH = 30;
const SIDES = /** @type {const} */ (["up", "down"]);
// The work of a layered layout grows with the number of places at which an edge crosses a layer.
const MOST_CROSSING_POINTS = 12000;

/**
 * Sugiyama's method: rank, order within ranks, then position. Returns false if that would take too long.
 * @param {Box[]} boxes
 * @param {Edge[]} edges
 */
function layOutInLayers(boxes, edges) {
  widenBusyBoxes(boxes, edges);
  const points = new Map(boxes.map((box) => [box, pointFor(box)]));
  const loops = edges.filter((edge) => edge.from === edge.to);
  for (const { from, label } of loops) {
    const point = sure(points.get(from));
    point.right += LOOP_REACH + (label?.width ?? 0);
    point.height = Math.max(point.height, label?.height ?? 0);
  }
  const spans = edges
    .filter((edge) => edge.from !== edge.to)
    .map((edge) => ({ edge, upper: sure(points.get(edge.from)), lower: sure(points.get(edge.to)), points: [] }));
  const sorted = turnBackEdges([...points.values()], spans);
  assignRanks(sorted, spans);
  if (spans.reduce((sum, span) => sum + span.lower.rank - span.upper.rank, 0) > MOST_CROSSING_POINTS) return false;

  const layers = buildLayers([...points.values()], spans);
  reduceCrossings(layers);
  placeAcross(layers);
  drawTogether(layers);
  placeDown(layers);
  for (const point of layers.flat()) if (point.box) Object.assign(point.box, { x: point.x, y: point.y });
  spans.forEach(routeSpan);
  loops.forEach(routeLoop);
  return true;
}

/** @template {Box | null} B @param {B} box @returns {Point & { box: B }} */
function pointFor(box, rank = 0, onEdge = false) {
  const [half, height] = [(box?.width ?? 0) / 2, box?.height ?? 0];
  const unplaced = { order: -1, pull: 0, x: 0, y: 0, top: 0, bottom: 0 };
  return { box, rank, onEdge, left: half, right: half, height, up: [], down: [], ...unplaced };
}

/** An empty list for each key. @template Key, Value @param {Key[]} keys @returns {(key: Key) => Value[]} */
function listsFor(keys) {
  const lists = new Map(keys.map((key) => [key, []]));
  return (key) => sure(lists.get(key));
}

/** @param {Box[]} boxes @param {Edge[]} edges */
function widenBusyBoxes(boxes, edges) {
  const counts = new Map(boxes.map((box) => [box, 0]));
  for (const { from, to } of edges) for (const box of [from, to]) counts.set(box, sure(counts.get(box)) + 1);
  for (const [box, count] of counts) box.width = Math.max(box.width, Math.min(count * 9 + 2 * box.inset, 360));
}

/**
 * Turns round the edges that close a loop. Gives the points in an order in which every span runs forwards.
 * @param {BoxPoint[]} points
 * @param {Span[]} spans
 */
function turnBackEdges(points, spans) {
  /** @type {(point: BoxPoint) => Span[]} */
  const leaving = listsFor(points);
  for (const span of spans) leaving(span.upper).push(span);
  const open = new Set();
  /** @type {Set<BoxPoint>} */
  const finished = new Set();
  /** @param {BoxPoint} point */
  const visit = (point) => {
    if (finished.has(point)) return;
    open.add(point);
    for (const span of leaving(point)) {
      if (open.has(span.lower)) Object.assign(span, { upper: span.lower, lower: span.upper, turned: true });
      else visit(span.lower);
    }
    open.delete(point);
    finished.add(point);
  };
  points.filter((point) => point.box.first).forEach(visit);
  points.forEach(visit);
  return [...finished].reverse();
}

/** Boxes take the even ranks, which leaves the odd ones for labels. @param {BoxPoint[]} sorted @param {Span[]} spans */
function assignRanks(sorted, spans) {
  /** @type {((point: BoxPoint) => BoxPoint[])[]} */
  const [above, below] = [listsFor(sorted), listsFor(sorted)];
  for (const { upper, lower } of spans) {
    above(lower).push(upper);
    below(upper).push(lower);
  }
  for (const point of sorted) point.rank = Math.max(-2, ...above(point).map((other) => other.rank)) + 2;
  for (const point of [...sorted].reverse()) {
    if (below(point).length > above(point).length && !point.box.first) {
      point.rank = Math.min(...below(point).map((other) => other.rank)) - 2;
    }
  }
}

/**
 * Gives each span a point in every layer that it crosses. The one beside the edge's source holds its label.
 * @param {BoxPoint[]} points
 * @param {Span[]} spans
 */
function buildLayers(points, spans) {
  for (const span of spans) {
    const { upper, lower, edge } = span;
    span.points = [upper];
    for (let rank = upper.rank + 1; rank < lower.rank; rank++) {
      const box = rank === (span.turned ? lower.rank - 1 : upper.rank + 1) ? edge.label : null;
      span.points.push(pointFor(box, rank, true));
    }
    span.points.push(lower);
    span.points.slice(1).forEach((point, index) => {
      point.up.push(span.points[index]);
      span.points[index].down.push(point);
    });
  }
  /** @type {Point[][]} */
  const layers = Array.from({ length: Math.max(...points.map((point) => point.rank)) + 1 }, () => []);
  /** @param {Point} point */
  const add = (point) => {
    if (point.order >= 0) return;
    point.order = layers[point.rank].push(point) - 1;
    point.down.forEach(add);
  };
  points.filter((point) => point.box.first).forEach(add);
  points.forEach(add);
  return layers;
}

/** @param {Point[][]} layers */
function reduceCrossings(layers) {
  /** @param {Point[]} layer */
  const renumber = (layer) => layer.forEach((point, order) => (point.order = order));
  let best = { crossings: countCrossings(layers), layers: layers.map((layer) => [...layer]) };
  for (let sweep = 0; sweep < 16 && best.crossings; sweep++) {
    const side = sweep % 2 ? "down" : "up";
    for (const layer of sweep % 2 ? [...layers].reverse() : layers) {
      const movable = layer.filter((point) => point[side].length);
      for (const point of movable) {
        point.pull = point[side].reduce((sum, other) => sum + other.order, 0) / point[side].length;
      }
      movable.sort((a, b) => a.pull - b.pull || (sweep % 4 < 2 ? a.order - b.order : b.order - a.order));
      let next = 0;
      layer.forEach((point, order) => point[side].length && (layer[order] = movable[next++]));
      renumber(layer);
    }
    for (let pass = 0; pass < 3; pass++) layers.forEach(swapNeighbours);
    const crossings = countCrossings(layers);
    if (crossings < best.crossings) best = { crossings, layers: layers.map((layer) => [...layer]) };
  }
  layers.splice(0, layers.length, ...best.layers);
  layers.forEach(renumber);
}

/** @param {Point[]} layer */
function swapNeighbours(layer) {
  for (let order = 1; order < layer.length; order++) {
    const [left, right] = [layer[order - 1], layer[order]];
    let gain = 0;
    for (const side of SIDES) {
      for (const a of left[side]) for (const b of right[side]) gain += Math.sign(a.order - b.order);
    }
    if (gain > 0) {
      [layer[order - 1], layer[order]] = [right, left];
      [right.order, left.order] = [order - 1, order];
    }
  }
}

/** @param {Point[][]} layers */
function countCrossings(layers) {
  let crossings = 0;
  for (const layer of layers) {
    /** @type {number[]} */
    const ends = [];
    for (const point of layer) {
      for (const end of point.down.map((other) => other.order).sort((a, b) => a - b)) {
        let index = ends.length;
        while (index && ends[index - 1] > end) index--;
        crossings += ends.length - index;
        ends.splice(index, 0, end);
      }
    }
  }
  return crossings;
}

/**
 * Brandes and Köpf's method: line the points up in columns from each of the four corners, and take the middle way.
 * @param {Point[][]} layers
 */
function placeAcross(layers) {
  const points = layers.flat();
  const attempts = SIDES.flatMap((side) => [1, -1].map((sign) => packColumns(layers, side, sign)));
  const narrowest = attempts.reduce((best, next) => (next.high - next.low < best.high - best.low ? next : best));
  for (const point of points) {
    const xs = attempts.map(
      ({ x, sign, low, high }) => x(point) + (sign > 0 ? narrowest.low - low : narrowest.high - high),
    );
    xs.sort((a, b) => a - b);
    point.x = (xs[1] + xs[2]) / 2;
  }
}

/**
 * Puts each point in the column of its middle neighbour on that side, unless this crosses another column.
 * @param {Point[][]} layers
 * @param {"up" | "down"} side
 * @param {number} sign
 */
function packColumns(layers, side, sign) {
  /** @type {Map<Point, Column>} */
  const columns = new Map();
  for (const layer of side === "up" ? layers : [...layers].reverse()) {
    const row = sign > 0 ? layer : [...layer].reverse();
    /** @param {Point} point */
    const place = (point) => point.order * sign;
    // Long edges have the first claim to run straight.
    /** @type {number[]} */
    const claims = [];
    for (let index = row.length - 1, claim = Infinity; index >= 0; index--) {
      claims[index] = claim;
      if (row[index].onEdge && row[index][side][0].onEdge) claim = Math.min(claim, place(row[index][side][0]));
    }
    let taken = -Infinity;
    row.forEach((point, index) => {
      const neighbours = [...point[side]].sort((a, b) => place(a) - place(b));
      const middle = neighbours.slice((neighbours.length - 1) >> 1, (neighbours.length >> 1) + 1);
      const partner = middle.find((other) => place(other) > taken && place(other) < claims[index]);
      if (partner) taken = place(partner);
      const column = partner ? sure(columns.get(partner)) : { x: 0, waiting: 0, after: [] };
      columns.set(point, column);
      if (!index) return;
      const [left, right] = sign > 0 ? [row[index - 1], point] : [point, row[index - 1]];
      sure(columns.get(row[index - 1])).after.push({ column, distance: distanceBetween(left, right) });
      column.waiting++;
    });
  }
  const ready = [...new Set(columns.values())].filter((column) => !column.waiting);
  for (const { x, after } of ready) {
    for (const { column, distance } of after) {
      column.x = Math.max(column.x, x + distance);
      if (!--column.waiting) ready.push(column);
    }
  }
  for (const column of ready.reverse()) {
    if (column.after.length) column.x = Math.min(...column.after.map((next) => next.column.x - next.distance));
  }
  /** @param {Point} point */
  const x = (point) => sure(columns.get(point)).x * sign;
  const low = layers.flat().reduce((least, point) => Math.min(least, x(point) - point.left), Infinity);
  const high = layers.flat().reduce((most, point) => Math.max(most, x(point) + point.right), -Infinity);
  return { sign, x, low, high };
}

/**
 * Packing can leave wide gaps. Slides each straight run of points towards what it is linked to, as far as is free.
 * @param {Point[][]} layers
 */
function drawTogether(layers) {
  /** @type {Map<Point, Point[]>} */
  const runOf = new Map();
  for (const point of layers.flat()) {
    const above = point.up.find((other) => Math.abs(other.x - point.x) < 0.5);
    const run = above ? sure(runOf.get(above)) : [];
    run.push(point);
    runOf.set(point, run);
  }
  const runs = [...new Set(runOf.values())];
  for (let round = 0; round < 60; round++) {
    for (const run of runs.reverse()) {
      let [pull, count, least, most] = [0, 0, -Infinity, Infinity];
      for (const point of run) {
        const [left, right] = [layers[point.rank][point.order - 1], layers[point.rank][point.order + 1]];
        if (left) least = Math.max(least, left.x + distanceBetween(left, point) - point.x);
        if (right) most = Math.min(most, right.x - distanceBetween(point, right) - point.x);
        for (const other of point.up.concat(point.down)) {
          if (runOf.get(other) !== run) [pull, count] = [pull + other.x - point.x, count + 1];
        }
      }
      const shift = Math.max(least, Math.min(most, count && pull / count));
      for (const point of run) point.x += shift;
    }
  }
}

/** @param {Point} left @param {Point} right */
function distanceBetween(left, right) {
  return left.right + (left.box && right.box ? BOX_GAP : EDGE_GAP) + right.left;
}

/** @param {Point[][]} layers */
function placeDown(layers) {
  let top = 0;
  for (const layer of layers) {
    const height = Math.max(0, ...layer.map((point) => point.height));
    let slant = 0;
    for (const point of layer) {
      Object.assign(point, { top, bottom: top + height, y: top + height / 2 });
      for (const other of point.down) slant = Math.max(slant, Math.abs(other.x - point.x));
    }
    top += height + LAYER_GAP + Math.min(110, slant / 9);
  }
}

/**
 * Each edge meets a box as near to straight on as it can, while leaving room for the others.
 * @param {BoxPoint} point
 * @param {Point[]} neighbours
 * @param {Point} neighbour
 */
function portOf(point, neighbours, neighbour) {
  const reach = Math.max(5, point.box.width / 2 - point.box.inset);
  const step = Math.min(22, (2 * reach) / neighbours.length);
  const sorted = [...neighbours].sort((a, b) => a.order - b.order);
  let x = point.x - reach - step;
  for (const [index, other] of sorted.entries()) {
    x = Math.min(Math.max(other.x, x + step), point.x + reach - step * (sorted.length - 1 - index));
    if (other === neighbour) break;
  }
  return x;
}

/**
 * Straight down through each layer, where the edge has room of its own, and curved between layers.
 * @param {Span} given
 */
function routeSpan({ edge, upper, lower, points, turned }) {
  const xs = points.map((point) => point.x);
  xs[0] = portOf(upper, upper.down, points[1]);
  xs[xs.length - 1] = portOf(lower, lower.up, points[points.length - 2]);
  const start = { x: xs[0], y: upper.y + upper.box.height / 2, angle: -90 };
  const end = { x: xs[xs.length - 1], y: lower.y - lower.box.height / 2, angle: 90 };
  edge.path = `M${start.x},${start.y}`;
  for (let index = 1; index < points.length; index++) {
    const from = points[index - 1].bottom + (index === 1 ? 6 : 0);
    const to = points[index].top - (index === points.length - 1 ? 6 : 0);
    const middle = (from + to) / 2;
    edge.path += `V${from}C${xs[index - 1]},${middle} ${xs[index]},${middle} ${xs[index]},${to}`;
  }
  edge.path += `V${end.y}`;
  edge.ends = turned ? [end, start] : [start, end];
}

/** @param {Edge} edge */
function routeLoop(edge) {
  const { from: box, label } = edge;
  const x = box.x + box.width / 2;
  edge.path = `M${x},${box.y - 9}h8c${LOOP_REACH - 6},0 ${LOOP_REACH - 6},18 0,18h-8`;
  edge.ends = [-9, 9].map((down) => ({ x, y: box.y + down, angle: 180 }));
  if (label) Object.assign(label, { x: x + LOOP_REACH + label.width / 2, y: box.y });
}

/**
 * Rows that run back and forth, so that each box is beside the next. There is no room for labels.
 * @param {Box[]} boxes
 * @param {Edge[]} edges
 * @param {number} aspect
 */
function layOutInRows(boxes, edges, aspect) {
  /** @param {"width" | "height"} size */
  const total = (size) => boxes.reduce((sum, box) => sum + box[size] + GRID_GAP, 0);
  const columns = Math.max(1, Math.round(Math.sqrt((boxes.length * aspect * total("height")) / total("width"))));
  /** @type {Map<Box, Position>} */
  const cells = new Map();
  boxes.forEach((box, index) => {
    const row = Math.floor(index / columns);
    cells.set(box, { x: row % 2 ? columns - 1 - (index % columns) : index % columns, y: row });
  });
  for (const axis of /** @type {const} */ (["x", "y"])) {
    /** @type {number[]} */
    const sizes = [];
    for (const [{ width, height }, cell] of cells) {
      sizes[cell[axis]] = Math.max(sizes[cell[axis]] ?? 0, (axis === "x" ? width : height) + GRID_GAP);
    }
    let end = 0;
    const centres = sizes.map((length) => (end += length) - length / 2);
    for (const [box, cell] of cells) box[axis] = centres[cell[axis]];
  }
  for (const edge of edges) {
    edge.label = null;
    const { from, to } = edge;
    if (from === to) {
      routeLoop(edge);
      continue;
    }
    // An edge that passes other boxes bows out, so that it does not seem to end at them.
    const [a, b] = [sure(cells.get(from)), sure(cells.get(to))];
    const bow = Math.abs(a.x - b.x) + Math.abs(a.y - b.y) === 1 ? 0 : 0.25;
    const via = { x: (from.x + to.x) / 2 + (to.y - from.y) * bow, y: (from.y + to.y) / 2 - (to.x - from.x) * bow };
    const [start, end] = (edge.ends = [rimOf(from, via), rimOf(to, via)]);
    edge.path = `M${start.x},${start.y}${bow ? `Q${via.x},${via.y} ` : "L"}${end.x},${end.y}`;
  }
}

/** @param {Box} box @param {Position} towards */
function rimOf(box, towards) {
  const [across, down] = [towards.x - box.x, towards.y - box.y];
  const share = Math.min(box.width / 2 / Math.abs(across), box.height / 2 / Math.abs(down));
  return { x: box.x + across * share, y: box.y + down * share, angle: (Math.atan2(-down, -across) * 180) / Math.PI };
}
