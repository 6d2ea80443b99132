/** What page.py says of the story, beside its editions. */
interface About {
  /** A checksum of the editions, which shows that the story has been revised. */
  edition: number;
  /** The title, or else the name of the story's file. */
  name: string;
  /** Checksums of some states' texts, by which a story with no id is known at another address. */
  sample: number[];
  media: [file: string, address: string][];
  /** Whether the editions are compressed. */
  isDeflated: boolean;
  hasSound: boolean;
  /** Those of the editions' languages that are written so. */
  rightToLeft: string[];
}

/** Says whose a shelf is. */
interface ShelfLabel {
  id: string | null;
  name: string;
  path: string;
  sample: number[];
}

/** A named save, or a game that is kept after every move. */
interface Kept {
  save: string;
  time: number;
  moves: number;
  place: string;
  name?: string;
  /** The seed in the address at which the game was played. */
  seed?: string;
}

/** One passage of the story so far: what the reader did, and what came of it. */
interface Passage {
  said?: string;
  paragraphs: Story.Paragraph[];
  language: string;
  edition: number;
  moves: number;
  /** Whether the game changed, so that `undo` takes this passage away. */
  isStep?: boolean;
  /** Whether it begins a game, so that the passages before it are out of sight. */
  isFirst?: boolean;
  /** The game after this step. Only the latest steps have it, for `undo` after a reload. */
  save?: string;
}

/** The end of a kept game's story so far. */
interface Recap {
  /** That of the game, if they belong together. */
  time: number;
  passages: Passage[];
}

interface Settings {
  size: number;
  theme: string;
  muted: boolean;
}

interface Uint8ArrayConstructor {
  fromBase64?(text: string): Uint8Array<ArrayBuffer>;
}
