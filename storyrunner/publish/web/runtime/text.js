// Story text, worked out for one moment of one game.

/**
 * The kind `value` is for a text that is to be stored in a variable.
 * @param {TextRow | Block[]} [text] @param {Story.Paragraph["kind"]} kind @returns {Story.Paragraph[]}
 */
function render(text = 0, kind = "prose") {
  const paragraphs = [];
  for (const block of typeof text == "number" ? story.texts[text] : text) {
    if (typeof block == "string") paragraphs.push(say(block, kind));
    else if (block[0] == "prose") paragraphs.push(...filled(block, kind));
    else if (block[0] == "media") {
      const alt = renderLine(block[1], kind);
      if (alt.text) paragraphs.push({ ...alt, media: block[2] });
    } else {
      const [type, texts, by] = block,
        { seed, moves } = game.clock;
      const which =
        type == "when" ? !evaluate(by) : mix((mix(seed) + moves) ^ (BigInt(by) << 32n)) % BigInt(texts.length);
      paragraphs.push(...render(texts[Number(which)], kind));
    }
  }
  return paragraphs;
}

/** For a label, a reason or the status. @param {TextRow | Block[]} [text] @param {Story.Paragraph["kind"]} kind */
function renderLine(text, kind = "prose") {
  const paragraphs = render(text, kind);
  if (paragraphs.length == 1) return paragraphs[0];
  return paragraphOf(paragraphs.flatMap(({ runs }) => [/** @type {Story.Run} */ ([" ", 0]), ...runs]).slice(1), kind);
}

/**
 * Which text a fork shows. `turn` is how often the alternative around it has come up, and the same is given back.
 * @param {Piece} fork @param {number} count @param {bigint} [turn] @returns {[Whole, bigint?]}
 */
function branchOf({ kind, value, conditions, positions, language, salt, clock }, count, turn) {
  if (kind == "cases") return [conditions.findIndex((condition) => evaluate(condition)), turn];
  if (kind == "plural") return [positions[category(evaluate(value), language)], turn];
  turn ??=
    clock == "moves"
      ? game.clock.moves
      : BigInt(clock == "visits" ? Math.max(0, values[present().visits] - 1) : values[clock]);
  const size = BigInt(count),
    lap = turn / size;
  if (kind == "sequence") return turn < size ? [turn, 0n] : [-1, turn - size + 1n];
  if (kind == "cycle") return [turn % size, lap];
  const key = mix(mix(game.clock.seed) ^ (BigInt(salt) << 32n));
  if (kind == "random") return [mix(key + turn) % size, turn];
  /** @param {bigint} round */
  const deal = (round) =>
    [...Array(count).keys()].sort((a, b) =>
      Number(mix(key + round * size + BigInt(a)) - mix(key + round * size + BigInt(b))),
    );
  const order = deal(count > 2 ? lap : 0n);
  // No lap opens with the text that closed the one before.
  if (count > 2 && lap && order[0] == deal(lap - 1n).pop()) order.splice(0, 2, order[1], order[0]);
  return [order[Number(turn % size)], lap];
}

/** @param {Piece} insert @returns {string} */
function inserted({ kind, value }) {
  if (kind == "meter") return meter(Number(value));
  const words = `${evaluate(value)}`;
  return kind == "value"
    ? words
    : words.replace(/[\p{L}\p{N}]/u, (letter) => story.titleCase[letter] ?? letter.toUpperCase());
}

/** To the nearest cell, but empty and full only at the ends. @param {number} slot */
function meter(slot) {
  const bounds = boundsOf(slot),
    low = slot == story.health ? 0 : exact(bounds.low);
  const value = plus(values[slot], -low),
    span = plus(exact(bounds.high), -low);
  const cells = value >= span ? 10 : value > 0 ? clamp(divide(plus(times(value, 20), span), times(span, 2)), 1, 9) : 0;
  return "█".repeat(Number(cells)).padEnd(10, "░");
}

const OPENING = /([([¿¡„（「『\xa0\u202f]|(^|[\p{White_Space}\x1c-\x1f([—–])["'“‘«»])$/u;
const CLOSING =
  /^([.,;:!?…)\]"'”’“«»]+(?![.,;:!?…)\]"'”’“«»\p{L}\p{N}_])|[,)\]。、，！？：；）」』\p{White_Space}\x1c-\x1f])/u;

/**
 * Puts values into a paragraph, and closes the gap that an empty one leaves. A fork can hold several paragraphs, or
 * leave none. A text that is only stored keeps the spaces at its ends, since it may be joined to another.
 * @param {Extract<Block, { 0: "prose" }>} prose @param {Story.Paragraph["kind"]} kind
 */
function filled(prose, kind) {
  const verbatim = prose[2],
    isSeen = kind != "value";
  /** @type {Story.Paragraph[]} */
  const paragraphs = [];
  /** @type {Story.Run[]} */
  let runs = [];
  /** What has just come out empty. @type {Piece | null} */
  let gap = null;
  let afterInsert = false,
    forked = false;
  const tail = () =>
    runs
      .slice(-2)
      .map((run) => run[0].slice(-2))
      .join("");

  /** @param {string} blanks */
  function dropLast(blanks) {
    for (let run; (run = runs.at(-1)) && blanks.includes(run[0].slice(-1));) {
      if (!(run[0] = run[0].slice(0, -1))) runs.pop();
    }
  }

  /** @param {string} words @param {number} style @param {boolean} isInsert */
  function append(words, style, isInsert) {
    if (verbatim) {
      // A fork that is alone on its line, and empty, takes the line with it.
      if (gap?.texts && /(^|\n)$/.test(tail())) words = words.replace(/^\n/, "");
    } else if (runs.length || isSeen) {
      if (runs.length ? gap && OPENING.test(tail()) : gap || forked) words = words.replace(/^ +/, "");
      else if (gap) {
        if (CLOSING.test(words) && !(gap.bringsSpace && /^[?!:;»]/.test(words))) dropLast(" ");
      } else if ((isInsert || afterInsert) && words[0] == " " && tail().endsWith(" ")) words = words.slice(1);
    }
    if (words) {
      runs.push([words, style]);
      gap = null;
      afterInsert = isInsert;
    }
  }

  function endParagraph() {
    if (isSeen && (forked || (gap && !verbatim))) dropLast(forked ? " \n" : " ");
    if (runs.length) paragraphs.push(paragraphOf(runs, kind, verbatim));
    runs = [];
    gap = null;
  }

  /** @param {Block} block @param {number} outerStyle @param {bigint} [turn] */
  function add(block, outerStyle, turn) {
    if (typeof block == "string") append(block, outerStyle, false);
    else if (block[0] == "prose") {
      for (const [piece, innerStyle] of block[1]) {
        const style = innerStyle | outerStyle;
        if (typeof piece == "string") append(piece, style, false);
        else if (piece.texts) {
          const [which, innerTurn] = branchOf(piece, piece.texts.length, turn);
          const progress = () => `${[paragraphs.length, runs.length, runs.at(-1)]}`,
            before = progress();
          afterInsert = forked = true;
          piece.texts.at(Number(which))?.forEach((inner, at) => {
            if (at) endParagraph();
            add(inner, style, innerTurn);
          });
          afterInsert = true;
          if (before == progress()) gap = piece;
        } else {
          const words = inserted(piece);
          if (words) append(words, style, true);
          else gap = piece;
        }
      }
    }
  }

  add(prose, 0);
  endParagraph();
  return paragraphs;
}
