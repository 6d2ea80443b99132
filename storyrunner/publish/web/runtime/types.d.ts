/** All that the runtime offers a page. Its script defines the one global `storyrunner`, and never touches the DOM. */
declare const storyrunner: Story.Runtime;

declare namespace Story {
  interface Runtime {
    /** Takes what `editions` in publish/edition gave, parsed. It does no work for each state. */
    open(editions: unknown): Edition[];
    /** Its `message` is a sentence for the reader. */
    SaveError: new (message: string) => Error;
  }

  /** A story in one language. */
  interface Edition {
    language: string;
    id: string | null;
    title: string | null;
    author: string | null;
    healthName: string;
    allowsUndo: boolean;
    /** Whether it has rooms or things, so that turns have a `scene`. */
    isWorld: boolean;
    /** Whether any move has a command, so that a reader needs somewhere to type. */
    takesCommands: boolean;
    pages: { id: string; title: string }[];
    /** An entry of the catalogue, with its holes filled. The result is text, never HTML. */
    message(id: string, holes?: Holes): string;
    /** A new game. The seed is decimal text; with none, each game and restart has new luck. Throws if the opening faults. */
    start(seed?: string): Game;
    /** Takes up a save, from this or an older edition. `seed` is for restarts. Throws SaveError. */
    restore(save: string, seed?: string): Game;
    /** Of the story's endings, those among these states' ids, which may be former ones, and how many there are. */
    endings(ids: string[]): { found: { id: string; title: string; ending: Ending }[]; total: number };
  }

  type Holes = Record<string, string | number | string[]>;
  type Ending = "win" | "lose" | "neutral";

  /** Each method that gives a turn also makes it `turn`. */
  interface Game {
    edition: Edition;
    turn: Turn;
    moves: number;
    /** False at the start, and if the story does not allow it. A load and a restart can be undone too. */
    canUndo: boolean;
    /** Picks one of the present turn's choices or actions. A locked one gives its reason, in a turn that is not `ok`. */
    choose(action: Action): Turn;
    /** Plays a typed line: the answer while `asking`, or else a number, a label, a page or a command. */
    send(line: string): Turn;
    /** While `asking`, this only withdraws the question, whatever the story allows. */
    undo(): Turn;
    restart(): Turn;
    /** The present state again. It is no move. */
    look(): Turn;
    /** The terminal's own file. */
    save(): string;
    /** Throws SaveError, with the game as it was. */
    load(save: string): Turn;
    /** A page of the story as it reads at this moment, without its title. It changes nothing. */
    page(id: string): Paragraph[];
    /** Goes on in another language, with the same luck and undo, and shows the present state. */
    switchTo(edition: Edition): Turn;
  }

  interface Turn {
    /** The present state's id. */
    state: string;
    /** Its title, if it has one. */
    place: string | null;
    /** As the terminal's Playthrough gives them: a heading may be followed by another, and there may be none. */
    paragraphs: Paragraph[];
    /** False if the line was refused. Its last paragraph says why. */
    ok: boolean;
    /** What has changed the game, and so calls for saving it. Null for a reply, a refusal or a question. */
    change: "move" | "undo" | "restart" | "load" | null;
    ending: Ending | null;
    /** The numbered menu, as in the terminal. */
    choices: Action[];
    status: Paragraph | null;
    /** `send` takes the answer. `prompt` is among the paragraphs already when the terminal shows it. */
    asking: { variable: string; isNumber: boolean; prompt: string } | null;
    /** A mistake in the story has stopped the move, and the game is as it was. The last paragraph has this text. */
    fault: { rule: string; text: string } | null;
    /** One of the reader's own commands was typed, which is for the page to answer. The turn is not `ok`. */
    request: { name: "save" | "load" | "help" | "hint" | "quit"; argument: string } | null;
    /** The story waits, and there is no move. Like the three below, it is worked out when read, so read it before the next turn. */
    readonly isStuck: boolean;
    /** What can be touched. Null unless the story is a world that waits, with no question or nested menu open. */
    readonly scene: Scene | null;
    readonly values: Record<string, number | boolean | string>;
    /** The ids of the things that are carried. */
    readonly inventory: string[];
  }

  /** Text, and its sum of 1 for emphasis and 2 for strong. It may hold line breaks and control characters. */
  type Run = [text: string, style: number];

  interface Paragraph {
    kind: "title" | "byline" | "chapter" | "heading" | "prose" | "event" | "notice" | "refusal" | "value";
    /** An event that only changes health has none. */
    runs: Run[];
    /** The runs, joined. */
    text: string;
    /** Its line breaks and spaces are kept. */
    verbatim?: boolean;
    /** An event's type. */
    label?: string | null;
    /** The change in health that came with an event. */
    health?: number;
    /** The runs are then its alternative text. `file` is as the writer gave it. */
    media?: { kind: "image" | "sound"; file: string };
  }

  /** After a turn that has a `change`, it is refused. */
  interface Action {
    label: Paragraph;
    /** Why it is locked, if it is. Its text may be empty. */
    reason: Paragraph | null;
  }

  /** No secret command is in it. */
  interface Scene {
    /** Labelled as in the sentence of exits: `north (to the kitchen)`. One that is `listed` is among the choices too. */
    exits: (Action & { listed: boolean })[];
    here: Sight[];
    carried: Sight[];
  }

  /** A thing in sight. Its actions are labelled as whole commands: `Take the lamp`, `Examine the lamp`. */
  interface Sight {
    id: string;
    name: string;
    actions: Action[];
  }
}
