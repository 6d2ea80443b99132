// What types.d.ts declares.

/** @typedef {Story.Edition & { data: Data }} OpenEdition */

/** @param {Story.Edition} edition @param {string | undefined} givenSeed @param {() => void} open @returns {Story.Game} */
function newGame(edition, givenSeed, open) {
  story = /** @type {OpenEdition} */ (edition).data;
  /** @type {Playthrough} */
  const playthrough = {
    story,
    values: startValues(),
    clock: { seed: 0n, luck: 0n, moves: 0n },
    history: [],
    givenSeed,
    memory: {},
  };
  /** @param {() => boolean} act */
  const play = (act) => (face.turn = turnOf(playthrough, act));
  /** @type {Story.Game} */
  const face = {
    edition,
    turn: turnOf(playthrough, () => {
      open();
      // There is no game before this one to go back to.
      playthrough.history = [];
      return true;
    }),
    get moves() {
      return Number(playthrough.clock.moves);
    },
    get canUndo() {
      return !!playthrough.asked || (face.edition.allowsUndo && playthrough.history.length > 0);
    },
    choose: (action) => play(() => choose(action)),
    send: (line) => play(() => send(line)),
    undo: () => play(OWN_COMMANDS.undo),
    restart: () => play(OWN_COMMANDS.restart),
    look: () => play(OWN_COMMANDS.look),
    load: (text) => play(() => load(text)),
    save() {
      takeUp(playthrough);
      return writeSave();
    },
    page(id) {
      takeUp(playthrough);
      return render(story.pages.find((page) => page.id == id)?.text);
    },
    switchTo(other) {
      const {
          asked,
          story: { offers },
        } = playthrough,
        { data } = /** @type {OpenEdition} */ (face.edition = other);
      Object.assign(playthrough, { story: data, memory: {}, asked: asked && data.offers[offers.indexOf(asked)] });
      playthrough.clock.chapter &&= data.states[playthrough.values[HERE]].chapter;
      return face.look();
    },
  };
  return face;
}

/** @param {Data} data @returns {OpenEdition} */
function openEdition(data) {
  const { language, id, title, author, healthName, allowsUndo, pages } = (story = data);
  /** @type {OpenEdition} */
  const edition = {
    data,
    language,
    id,
    title,
    author,
    healthName,
    allowsUndo,
    pages,
    isWorld: isWorld(),
    takesCommands: !!data.lexicon.verbs && !data.byMenu,
    message(name, holes) {
      story = data;
      return message(name, holes);
    },
    start: (seed) => newGame(edition, seed, () => undoably(begin)),
    restore: (text, seed) => newGame(edition, seed, () => load(text)),
    endings(ids) {
      // Every story with health is supplied with a death, which may be out of reach.
      const endings = data.states.filter((state) => state.ending && (!state.supplied || ids.includes(state.id)));
      const found = endings.filter((state) => [state.id, ...(state.was ?? [])].some((each) => ids.includes(each)));
      return {
        found: found.map((state) => ({
          id: state.id,
          title: state.heading ?? state.firstWords ?? state.id,
          ending: state.ending ?? "neutral",
        })),
        total: endings.length,
      };
    },
  };
  return edition;
}

/** A later edition holds only what differs from the first. @type {Story.Runtime} */
const runtime = {
  open: (editions) => /** @type {Data[]} */ (editions).map((each, _, [first]) => openEdition({ ...first, ...each })),
  SaveError,
};
