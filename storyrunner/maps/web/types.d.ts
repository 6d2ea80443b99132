// What page.py writes. Entries, rows, labels and looks are referred to by their numbers in the Diagram's lists.

type Line = [text: string, style: string, depth: number];
type Row = [...Line, lead: string, target: number | null];
type Arrow = [source: number, target: number, kind: string, label: number, twoWay: number, paths: number[]];

interface Look { shape: string; fill: string; border: string; width: number; dashed: boolean }
interface Stroke { colour: string; dash: "solid" | "dashed" | "dotted"; width: number }
interface Face { colour: string; size: number; bold: boolean; italic: boolean }
interface Sheet { title: string; nodes: number[]; arrows: Arrow[] }

interface Finding {
  severity: string;
  rule: string;
  message: string;
  help: string;
  place: string;
  path?: number;
  way?: string[];
}

/** What the panel can show: a box of the map, a thing, a named event, or the story itself. */
interface Entry {
  kind: string;
  title: string;
  id?: string;
  place?: string;
  start?: boolean;
  chapter?: string;
  odds?: string[];
  sections?: [title: string, rows: number[]][];
  findings?: Finding[];
  members?: number[];
  box?: [look: number, head: Line[], body: Line[][]];
}

interface Diagram {
  notes: string[];
  entries: Entry[];
  rows: Row[];
  waysIn: [source: number, target: number, label: string][];
  sheets: Sheet[];
  labels: Line[][][];
  looks: Look[];
  strokes: Record<string, Stroke>;
  pathStroke: Stroke;
  faces: Record<string, Face>;
  legend: { nodes: [Look, string][]; links: [Stroke, string][]; words: [style: string, name: string][] };
}

// What layout.js places.

interface Position { x: number; y: number }
interface Tip extends Position { angle: number }
/** `x` and `y` are its centre. Edges meet it at least `inset` from its corners. */
interface Box extends Position { width: number; height: number; inset: number; first?: boolean }
interface Edge { from: Box; to: Box; label: Box | null; path: string; ends: Tip[] }

/** A box in its layer, or a place where an edge crosses one. */
interface Point extends Position {
  box: Box | null;
  onEdge: boolean;
  left: number;
  right: number;
  height: number;
  top: number;
  bottom: number;
  rank: number;
  /** -1 until it is in a layer. */
  order: number;
  pull: number;
  up: Point[];
  down: Point[];
}
interface BoxPoint extends Point { box: Box }
interface Span { edge: Edge; upper: BoxPoint; lower: BoxPoint; points: Point[]; turned?: boolean }
interface Column { x: number; waiting: number; after: { column: Column; distance: number }[] }

// What drawing.js draws.

interface TextBlock {
  width: number;
  height: number;
  rows: { text: string; face: Face; indent: number; baseline: number }[];
}
interface DrawnBox extends Box {
  number: number;
  node: Entry;
  look: Look;
  head: TextBlock;
  body: TextBlock;
  element: SVGElement;
}
interface DrawnEdge extends Edge {
  from: DrawnBox;
  to: DrawnBox;
  label: (Box & { block: TextBlock }) | null;
  kind: string;
  twoWay: number;
  paths: number[];
  element: SVGElement;
}

// What search.js and panel.js pass round.

type Child = Node | string | false | null | undefined;
interface Match { number: number; wanted: string }
