// What the reader can do in the present turn: options, things to touch, a line to type, and their keys.

/** The buttons of the numbered options. @type {HTMLElement[]} */
let numbered = [];
let digits = "";
let digitTimer = 0;
let lastPick = 0;

const isTyping = () => document.activeElement == $("line");

/** @param {Story.Action} action */
const actionButton = (action) =>
  button(
    (event) => {
      // The second half of a double click would land on an option that has not been read.
      if (event.detail > 1 && event.pointerType == "mouse" && event.timeStamp - lastPick < 350) return;
      lastPick = event.timeStamp;
      present(game.choose(action), action.label.text);
    },
    directed(make("span", ...runsOf(action.label))),
  );

/** @param {Story.Action} action @param {number} index */
function option(action, index) {
  const element = (numbered[index] = set(actionButton(action), { class: "option" }));
  const reason = action.reason && make("small", ...(action.reason.text ? runsOf(action.reason) : [say("locked")]));
  if (reason) {
    set(element, { "aria-disabled": true, "aria-describedby": (reason.id = "reason" + index) });
    element.onclick = () => speak(reason.textContent);
  }
  return set(make("li", element, reason), { "data-number": index + 1 });
}

/** @param {string} name @param {HTMLElement[]} buttons */
const group = (name, buttons) =>
  buttons[0] && set(make("div.group", make("small", say(name)), make("div", ...buttons)), { role: "group", "aria-label": say(name) });

/** A thing opens, just after it, what can be done with it. @param {Story.Sight} thing */
function thingButton(thing) {
  const element = button(() => {
    const wasOpen = element.ariaExpanded == "true";
    all(".actions")[0]?.remove();
    for (const each of all("[aria-expanded]")) set(each, { "aria-expanded": each == element && !wasOpen });
    if (wasOpen) return;
    const actions = make("div.actions", ...thing.actions.map(actionButton));
    element.after(actions);
    actions.scrollIntoView({ block: "nearest" });
  }, thing.name);
  return set(element, { "aria-expanded": false });
}

/** @param {Story.Turn} turn */
function lastWords({ ending }) {
  const { found, total } = endingsFound();
  return make(
    "div.end",
    ending && make("h2.chapter", say("the_end")),
    ending != "neutral" && make(`p.${ending}`, say(ending == "win" ? "won" : ending ? "lost" : "no_way_on")),
    ending && total > 1 && make("small", say("endings_found", { found: found.length, total })),
    make("div.row", canUndo() && button(undo, say("undo")), button(restart, say("restart"))),
  );
}

function showControls() {
  const { turn } = game;
  const { scene, asking, status } = turn;
  numbered = [];
  digits = "";
  put(
    "moves",
    !asking && turn.choices[0] && set(make("ul", ...turn.choices.map(option)), { "aria-label": say("options") }),
    scene && group("exits", scene.exits.filter((exit) => !exit.listed).map(actionButton)),
    scene && group("here", scene.here.map(thingButton)),
    scene && group("carried", scene.carried.map(thingButton)),
    (turn.ending || turn.isStuck) && lastWords(turn),
  );
  const prompt = say(asking ? "answer" : "command");
  set($("line"), { "aria-label": prompt, placeholder: prompt });
  $("typing").hidden = !asking && (!!turn.ending || !edition.takesCommands);
  $("cancel").hidden = !asking;
  $("undo").hidden = !edition.allowsUndo;
  set($("undo"), { "aria-disabled": !canUndo() && !asking });
  // A screen reader says it each time that it is written.
  if ($("status").textContent != status?.text) put("status", ...(status ? runsOf(status) : []));
  directed($("status"));
}

onSubmit("line", "send", () => {
  const line = $("line").value.trim();
  $("line").value = "";
  if (line) send(line);
});
onPress("cancel", () => undo());

// A number picks its option, after a moment if another digit could follow. A letter starts a typed line.
window.onkeydown = (event) => {
  const { key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || all("dialog[open]")[0] || !game) return;
  if (isTyping()) {
    if (key == "Escape" && !event.isComposing) game.turn.asking ? undo() : refresh();
    return;
  }
  if (/^\d$/.test(key) && numbered[0]) {
    if (event.repeat) return;
    clearTimeout(digitTimer);
    digits += key;
    const pick = () => {
      numbered[+digits - 1]?.click();
      digits = "";
    };
    if (+digits * 10 > numbered.length) pick();
    else digitTimer = setTimeout(pick, 800);
    event.preventDefault();
  } else if (/^[\p{L}\d/-]$/u.test(key)) {
    $("typing").hidden = false;
    $("line").focus();
  }
};
