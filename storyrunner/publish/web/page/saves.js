// Named saves, the games that were left, and saves as files.

const MOST_SAVE_BYTES = 64 << 20;

/** Letter case does not matter. @param {string} name */
const saveKey = (name) => "/save/" + name.normalize().toLowerCase();

/** @param {string} text */
function tell(text) {
  put("saves-note", text);
  $("saves-note").scrollIntoView({ block: "nearest" });
}

/** @param {Kept} kept */
const dateOf = (kept) =>
  new Date(kept.time).toLocaleString(edition.language, { dateStyle: "medium", timeStyle: "short" });

/** Says what came of it. @param {string} name */
const saveAs = (name) =>
  keep(saveKey(name), { ...snapshot(), name }) ? say("session.saved_as", { name }) : say("not_saved");

/** @param {string} save @param {string} name */
function download(save, name) {
  const href = URL.createObjectURL(new Blob([save], { type: "application/json" }));
  set(make("a"), { href, download: name + ".save.json" }).click();
}

/** @param {string} save @param {string} name */
function loadFromDialog(save, name) {
  const refusal = load(save, name);
  if (refusal) tell(refusal);
}

/** @param {string} key @param {Kept} kept */
function saveRow(key, kept) {
  const moves = say("moves", { moves: kept.moves });
  const name = kept.name || kept.place || moves;
  const facts = [!name.includes(kept.place) && kept.place, name != moves && moves, dateOf(kept)].filter(Boolean).join(" · ");
  const remove = button((event) => {
    if (remove.textContent == say("delete") || event.detail == 2) return fill(remove, say("delete_for_good"));
    forget(key);
    showSaves();
    $("save").focus();
    tell(say("deleted", { name }));
  }, say("delete"));
  const row = make(
    "div.row.kept",
    make("span", make("bdi", name), make("small", facts)),
    make(
      "div",
      button(() => loadFromDialog(kept.save, name), say("load")),
      button(() => download(kept.save, `${about.name} - ${name}`), say("export")),
      remove,
    ),
  );
  return set(row, { role: "group", "aria-label": name });
}

function nameSaveButton() {
  put("save", say(read(shelf + saveKey($("save-name").value.trim())) ? "replace" : "save"));
}

function showSaves() {
  const saves = listed("/save/").map(([id, kept]) => saveRow("/save/" + id, kept));
  const games = listed("/game/").flatMap(([id, kept]) => (id == lastKept?.[0] ? [] : saveRow("/game/" + id, kept)));
  put(
    "save-list",
    ...(saves[0] ? saves : [make("small", say("no_saves"))]),
    ...(games[0] ? [make("h3", say("other_games")), make("small", say("games_kept", { count: KEPT_GAMES })), ...games] : []),
  );
  $("save-text").value = game.save();
  nameSaveButton();
}

function openSaves() {
  put("saves-note");
  showSaves();
  $("saves").showModal();
}

onPress("open-saves", openSaves);
$("save-name").oninput = nameSaveButton;
onSubmit("save-name", "save", () => {
  // One with no name never takes another's place.
  let name = $("save-name").value.trim();
  for (let count = 1; !name; count++) {
    const guess = `${game.turn.place ?? about.name} ${count}`;
    if (!read(shelf + saveKey(guess))) name = guess;
  }
  const outcome = saveAs(name);
  $("save-name").value = "";
  showSaves();
  tell(outcome);
});
function exportGame() {
  download(game.save(), about.name);
  // A frame may forbid downloads without a word, so the text is offered too.
  if (window.top != window) {
    openSaves();
    $("as-text").open = true;
  }
}
onPress("export", exportGame);
onPress("rescue", exportGame);
onPress("import", () => $("file").click());
$("file").onchange = () => {
  const file = $("file").files?.[0];
  const reader = new FileReader();
  if (!file) return;
  reader.onloadend = () => loadFromDialog(`${reader.result}`, file.name);
  if (file.size > MOST_SAVE_BYTES) tell(say("save.too_large"));
  else reader.readAsText(file);
  $("file").value = "";
};
onPress("load-text", () => loadFromDialog($("save-text").value, ""));
