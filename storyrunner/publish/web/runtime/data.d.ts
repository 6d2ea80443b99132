// What storyrunner/publish/edition writes. It is the core of docs/core.md, less all that only the analyses read.

/** A whole number is a bigint only past ±(2⁵³ − 1). */
type Whole = number | bigint;
type Value = Whole | boolean | string;
/** A value as JSON holds it. */
type Stored = number | boolean | string | { big: string };
/** A row of `expressions`, or one written in place. Rows 0 and 1 are false and true. */
type Expr = number | [op: string, ...args: any[]];
/** A row of `texts`. Row 0 is empty. */
type TextRow = number;

interface Data {
  language: string;
  id: string | null;
  title: string | null;
  author: string | null;
  healthName: string;
  allowsUndo: boolean;
  allowsHint: boolean;
  /** The reader asks for moves and descriptions. Otherwise they are shown unasked. */
  isTyped: boolean;
  /** Its language is not typed, so no command is a secret. */
  byMenu: boolean;
  intro: TextRow;
  status: TextRow | null;
  pages: { id: string; title: string; text: TextRow; names: string[] }[];
  start: number;
  back: number;
  /** For each slot, a row of `ranges`. */
  slots: number[];
  ranges: Bounds[];
  variables: { name: string; slot: number; was: string[] }[];
  tallies: [path: string, slot: number][];
  health: number | null;
  states: State[];
  things: Thing[];
  /** By a place's number, the position of its room or its holder. */
  places: Record<number, ["room" | "holder", number] | undefined>;
  dark: Expr;
  countsMoves: boolean;
  offers: Offer[];
  options: number[];
  menus: Menu[];
  steps: Step[];
  expressions: Exclude<Expr, number>[];
  texts: Block[][];
  marks: Mark[];
  mends: (Named & { step: number })[];
  renamedEvents: Record<string, string>;
  formerKeys: Record<string, string>;
  /** The `story` field of a save. */
  signature: { id?: string; title: string | null; file: string; sample: Record<string, number> };
  /** The fault of a move that never waits. */
  overrun: Step;
  /** A joining word that changes before its own sound, which is a pattern: `Ana e Inés`. */
  euphony: [word: string, other: string, sound: string][];
  /** The letters whose title case is not their upper case. */
  titleCase: Record<string, string>;
  messages: Record<string, Template | { by: string; language: string; variants: Template[] }>;
  /** For each language, the categories of the numbers that `category` in messages.js tells apart. */
  plurals: Record<string, string>;
  lexicon: Lexicon;
}

type Template = (string | [hole: string, form: string, ...styles: string[]])[];

/** `below` and `above` are the faults of passing a side that the writer left open. */
interface Bounds {
  start: Stored;
  low: Stored;
  high: Stored;
  below?: Step;
  above?: Step;
}

interface Named {
  id: string;
  was?: string[];
}

/** Where the story can wait. */
interface Wait {
  offers?: number[];
  /** Its number as a place. Things offer their moves only where there is one. */
  room?: number;
}

interface State extends Named, Wait {
  visits: number;
  digest: number;
  text?: TextRow;
  heading?: string;
  chapter?: string;
  ending?: Story.Ending;
  /** They name an ending that has no title. */
  firstWords?: string;
  /** A `death` that the writer did not write. */
  supplied?: boolean;
  darkText?: TextRow;
}

interface Menu extends Wait {
  state: number;
  /** The number of the menu around it, or 0. */
  parent: number;
  /** Its slot is the menu's number. */
  mark: Mark;
  /** The label, the command and the result of the option that opens it. */
  label: TextRow;
  typed: string;
  result?: TextRow;
  tally?: number;
}

interface Thing extends Named {
  number: number;
  /** Its name, in each style that a hole can ask for. */
  forms: Record<string, string>;
  /** Which variant of a message agrees with it. */
  agrees: number;
  where: number;
  isCharacter?: boolean;
  keep?: boolean;
  inside?: number;
  opened?: number;
  key?: number;
  description?: TextRow;
  read?: TextRow;
  fixed?: TextRow;
  options?: number[];
  moves: Record<string, number | undefined>;
  /** As they are typed: its name, its id, every word of its names, and the words that are nouns. */
  words: [name: string, id: string, all: string[], nouns: string[]];
}

interface Offer {
  open: Expr;
  next: number | Step;
  locked?: Expr;
  label?: TextRow;
  reason?: TextRow;
  ask?: number;
  /** As `command` in situation.js gives them. */
  commands?: string[];
  /** What else can be typed for it. After `=` stand a command's very words. */
  aliases?: string[];
  rank?: number;
  builtIn?: boolean;
  /** The things that it belongs to or names. */
  about?: number[];
  /** Its label in a room, if it has none of its own, and that label with its first noun in sight. */
  usual?: string;
  worded?: [thing: number, label: string];
  /** With no label, it is listed if all the things of one of these are in sight: while locked, and while open. */
  listedWith?: [number[][], number[][]];
  exit?: string;
  /** The slot of visits to the room behind an exit, and its label once there has been one. */
  signpost?: [slot: number, label: string];
  /** The words of an exit, and of where it leads. */
  names?: string[];
}

interface Mark {
  slot: number;
  owner: [kind: string, id: string];
  id: string | null;
  label: string;
  prose: string;
  shape: string;
  within: string;
  /** It has a result, or does more than stay where it is. */
  isTelling?: boolean;
}

/** The second member is the step that follows, unless the kind says otherwise. At -1 the story waits or ends. */
type Step =
  | ["assign", next: number | Step, writes: [slot: number, value: Expr, readsItself?: boolean][]]
  | ["branch", no: number, yes: number, condition: Expr]
  | ["switch", targets: Record<number, number>, slot: number]
  | ["chance", no: number, yes: number, numerator: Stored, denominator: Stored]
  | ["roll", next: number, slot: number, count: number, sides: Stored]
  | ["pick", otherwise: number, arms: [condition: Expr, weight: Stored, next: number][]]
  | ["show", next: number, text: TextRow | Block[], kind: "prose" | "event", label?: string | null, tally?: number]
  | ["describe", next: number, container?: number]
  | ["try", next: number]
  | ["enter", next: number, state: number, resumed?: boolean]
  | ["fail", rule: string, text: string];

/** A paragraph as it was written. */
type Block =
  | string
  | ["prose", runs: [piece: string | Piece, style: number][], verbatim: boolean]
  | ["when", texts: Block[][], condition: Expr]
  | ["varying", texts: Block[][], salt: number]
  | ["media", alt: Block[], media: Story.Paragraph["media"]];

interface Piece {
  kind: "value" | "capital" | "meter" | "cases" | "plural" | "sequence" | "cycle" | "shuffle" | "random";
  /** For a meter, a slot. */
  value: Expr;
  conditions: Expr[];
  /** For a plural, the text that each category takes. */
  positions: number[];
  language: string;
  /** Only a fork has these. */
  texts?: Block[][];
  salt: number;
  clock: number | "visits" | "moves";
  /** It ends with a space that is meant for a French `?`. */
  bringsSpace?: boolean;
}

/** The words that can be typed. All are as `typedWords` in strings.js leaves them. */
interface Lexicon {
  articles: string[];
  prepositions: Record<string, string>;
  /** These five are empty in English. The small words are a language's own, each with its English. */
  dropsAccents: boolean;
  respellings: [string, string][];
  elisions: string[];
  smallWords: Record<string, string>;
  verbLast: boolean;
  /** The reader's own commands. */
  own: Record<string, string>;
  /** Words for `then`, `and`, `all`, `but`, `it` and `her`. */
  roles: Record<string, string>;
  /** What each phrase means, and then the verbs to try in its place. A story with nothing to type has none. */
  verbs?: Record<string, string[]>;
  /** Each spelling of each direction, and the words that only suggest one. */
  ways: Record<string, string>;
  nearWays: Record<string, string>;
  /** The words that name no thing, but are no slip. */
  known: string[];
}

// What the runtime makes of it.

/** Something that a line or a touch can come to: a move, a reply or a refusal. */
interface Answer {
  offer?: Offer;
  reply?: Story.Paragraph[];
  reason?: Story.Paragraph | null;
  /** It is no refusal of the writer's, so another meaning is to be preferred. */
  isWeak?: boolean;
}

interface Entry extends Answer, Story.Action {
  reason: Story.Paragraph | null;
  /** The exit or the move whose place it has in a room's menu. */
  usual?: Offer;
  madeAfter?: Checkpoint;
}

/** All that a move changes beside the slots. */
interface Clock {
  seed: bigint;
  luck: bigint;
  moves: bigint;
  chapter?: string;
  /** The state that was last described. */
  described?: State;
}

interface Checkpoint {
  clock: Clock;
  /** What each slot held before it was first written. */
  old: Map<number, Value>;
  /** It is a later move of a line, and is undone with the one before. */
  isJoined: boolean;
}

interface Playthrough {
  story: Data;
  values: any[];
  clock: Clock;
  history: Checkpoint[];
  givenSeed?: string;
  asked?: Offer;
  /** The reader has typed `menu`. */
  listsEverything?: boolean;
  /** What the conversation has settled. It is no part of the game. */
  memory: { it?: number; her?: number; last?: string; question?: (line: string) => Answer | undefined };
}

type Hole = Whole | string | Thing | (string | Thing)[];
