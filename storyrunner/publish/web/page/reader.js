// The course of a visit: taking up the kept game, and what follows each thing that the reader does.

const STEPS_WITH_SAVES = 40;

const encoded = $("editions").textContent;
const bytes = Uint8Array.fromBase64?.(encoded) ?? Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0));
/** @type {Story.Edition[]} */
let editions;
const query = new URLSearchParams(location.search);
const seed = query.get("seed")?.match(/^-?\d+$/)?.[0];
let shownState = "";

/** @param {Story.Paragraph[]} paragraphs @param {Partial<Passage>} [rest] */
function addPassage(paragraphs, rest) {
  const moment = { language: edition.language, edition: about.edition, moves: game.moves };
  passages.push({ paragraphs: worthShowing(paragraphs), ...moment, ...rest });
}

/** Whether it tells of this moment, in the story's present words. @param {Passage} [passage] */
const isCurrent = (passage) =>
  passage?.language == edition.language && passage.edition == about.edition && passage.moves == game.moves;

/** The index of the last step before that one, or -1. */
function stepBefore(index = passages.length) {
  while (index > 0 && !passages[--index].isStep);
  return passages[index]?.isStep ? index : -1;
}

/** The runtime's history starts with this visit. Before that, the passages have saves. */
const earlierSave = () => stepBefore() > 0 && passages[stepBefore(stepBefore())]?.save;

const canUndo = () => game.canUndo || (edition.allowsUndo && !!earlierSave());

/** @param {Kept} kept */
function keepPresent(kept) {
  $("warning").hidden = keepGame({ ...kept, seed }, passages);
}

/** @param {boolean} [keepsFocus] */
function refresh(keepsFocus = false) {
  const { ending, state, asking } = game.turn;
  if (ending) {
    endingsMet.add(state);
    if (!keep("/ending/" + state, 1)) $("warning").hidden = false;
  }
  shownState = state;
  showControls();
  turnPage(keepsFocus && !$("typing").hidden);
  if (asking) $("line").focus({ preventScroll: true });
}

/** Shows a turn, and keeps the game if it has changed. @param {Story.Turn} turn @param {string[]} notices */
function present(turn, said = "", notices = []) {
  const { change, asking, fault } = turn;
  const isFirst = change == "restart" || change == "load";
  let { paragraphs } = turn;
  if (change == "undo") return showUndone(turn);
  // With no menu either, nothing would show that the move was made, or where it led.
  if (change == "move" && !paragraphs[0] && !turn.choices[0] && !turn.ending) {
    paragraphs = turn.state == shownState ? [notice(say("done"))] : game.look().paragraphs;
  }
  if (fault) paragraphs.push(notice(say("fault"), "refusal"));
  if (isFirst && lastKept?.[1].moves && $("warning").hidden) notices.push(say("game_left"));
  if (isFirst) leaveGame();
  else if (change && hasForked()) notices.push(say("other_tab"));
  const kept = change && snapshot();
  addPassage([...notices.map((text) => notice(text)), ...paragraphs], {
    said: isFirst ? "" : said,
    isFirst,
    isStep: !!change,
    save: kept?.save,
  });
  delete passages.at(-STEPS_WITH_SAVES)?.save;
  if (kept) keepPresent(kept);
  else if (!asking) keepRecap(passages);
  refresh(!isFirst && (!!asking || isTyping()));
  playSoundsOf(turn);
}

/** The story goes back to the passage that the reader saw there. @param {Story.Turn} turn */
function showUndone(turn) {
  const last = stepBefore();
  const index = last > 0 ? stepBefore(last) : -1;
  const kept = snapshot();
  if (passages[last]?.isFirst) leaveGame();
  passages.length = index + 1;
  if (!isCurrent(passages[index])) addPassage(turn.paragraphs, { isStep: index < 0 });
  passages[stepBefore()].save = kept.save;
  keepPresent(kept);
  refresh(isTyping());
  speak(say("session.undone"));
  play([]);
}

function undo() {
  if (game.turn.asking) {
    game.undo();
    passages.length = stepBefore() + 1;
    refresh();
  } else if (game.canUndo) {
    present(game.undo());
  } else {
    const save = canUndo() && earlierSave();
    const earlier = save && attempt(() => edition.restore(save, seed));
    if (earlier) showUndone((game = earlier).turn);
    else speak(say("game.nothing_to_undo"));
  }
}

/** What has been read stays as it was, but for an opening, which is told again. @param {Story.Edition} chosen */
function switchLanguage(chosen) {
  useEdition(chosen);
  keep("/language", chosen.language);
  const turn = game.switchTo(chosen);
  passages.length = stepBefore() + 1;
  const step = passages.at(-1);
  if (step?.isFirst && !game.moves) {
    passages.pop();
    const { paragraphs } = chosen.start(JSON.parse(game.save()).seed).turn;
    addPassage(paragraphs, { isFirst: true, isStep: true, save: step.save });
  }
  if (turn.asking || !isCurrent(passages.at(-1))) return present(turn);
  keepRecap(passages);
  refresh();
}

const restart = () => present(game.restart());

/** Gives the reason if it is refused. @param {string} save @param {string} name */
function load(save, name) {
  try {
    game.load(save);
  } catch (error) {
    return /** @type {Error} */ (error).message;
  }
  $("saves").close();
  present(game.turn, "", name ? [say("loaded", { name })] : []);
}

/** @param {string} line */
function send(line) {
  if (game.turn.asking) $("line").blur();
  const turn = game.send(line);
  if (turn.paragraphs[0]?.text == say("game.nothing_to_undo") && canUndo()) return undo();
  // The line may have made moves before it came to the request.
  if (!turn.request || turn.change || turn.paragraphs[0]) {
    present(turn, line);
    line = "";
  }
  if (!turn.request) return;
  const { name } = turn.request;
  const argument = turn.request.argument.replace(/^(["'])(.*)\1$/, "$2");
  let reply;
  if (name == "save") reply = saveAs(argument || "quicksave");
  else if (name == "load") {
    /** @type {Kept | undefined} */
    const kept = argument ? read(shelf + saveKey(argument)) : listed("/save/")[0]?.[1];
    if (!kept) return openSaves();
    if (!(reply = load(kept.save, `${kept.name}`))) return;
  } else reply = name == "hint" ? say("no_hint") : name == "quit" ? say("no_quit") : helpText();
  addPassage([notice(reply)], { said: line });
  refresh(isTyping());
}

/** Takes up a kept game, from the latest of its steps that the story still has. @param {[string, Kept]} found */
function resume(found) {
  const [id, kept] = found;
  /** @type {Recap | undefined} */
  const recap = read(shelf + "/recap/" + id);
  passages = (recap?.time == kept.time && attempt(() => recap.passages.filter(elementOf))) || [];
  const last = stepBefore();
  const isRevised = last >= 0 && passages.at(-1)?.edition != about.edition;
  let index = last;
  let restored = attempt(() => edition.restore(kept.save, seed));
  while (!restored && index-- > 0 && !passages[index + 1].isFirst) {
    restored = attempt(() => edition.restore(`${passages[index].save}`, seed));
  }
  if (!restored) return false;
  game = restored;
  if (index == last) lastKept = found;
  else passages.length = index + 1;
  const notices = [isRevised && "new_edition", index != last && "went_back"];
  if (last < 0 || index != last || !isCurrent(passages.at(-1))) {
    const shown = notices.flatMap((name) => (name ? notice(say(name)) : []));
    addPassage([...shown, ...game.turn.paragraphs], { isStep: last < 0, save: game.save() });
  }
  return true;
}

/** @param {unknown} data */
function begin(data) {
  editions = storyrunner.open(data);
  openShelf(editions[0].id);
  useEdition(editionFor([query.get("lang"), read(shelf + "/language"), ...navigator.languages]));
  adjust();
  const found = gameToResume(seed);
  if (!found || !resume(found)) {
    passages = [];
    game = edition.start(seed);
    const refusal = found ? [notice(say("cannot_continue"), "refusal")] : [];
    addPassage([...refusal, ...game.turn.paragraphs], { isFirst: true, isStep: true, save: game.save() });
  }
  if (query.has("seed") && !seed) $("story").before(typeset(notice(say("bad_seed"), "refusal")));
  $("bar").hidden = $("foot").hidden = false;
  $("warning").hidden = !!attempt(() => localStorage);
  history.scrollRestoration = "manual";
  refresh();
  root.style.scrollBehavior = "var(--scroll)";
}

onPress("undo", undo);
onPress("restart", restart);
new IntersectionObserver(([title]) => $("bar").classList.toggle("running", !title.isIntersecting), {
  rootMargin: "-48px 0px 0px",
}).observe($("title"));
(async () => {
  try {
    const inflated = about.isDeflated && new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
    begin(inflated ? await new Response(inflated).json() : JSON.parse(new TextDecoder().decode(bytes)));
  } catch (error) {
    put("story", typeset(notice(/** @type {Error} */ (error).message, "refusal")));
  }
})();
