// Plays the runtime for the tests: a request on each line of standard input, and its answer on standard output.
const readline = require("node:readline");
const vm = require("node:vm");

let runtime, editions, game;

const paragraph = (each) =>
  each && [
    each.kind,
    each.runs,
    !!each.verbatim,
    each.label ?? null,
    each.health ?? 0,
    each.media ? Object.values(each.media) : null,
  ];
const entry = (action) => [paragraph(action.label), paragraph(action.reason)];

/** The scene's actions, each with what it is under. */
function touches() {
  const { exits = [], here = [], carried = [] } = game.turn.scene ?? {};
  return [
    ...exits.map((exit) => [null, exit]),
    ...[...here, ...carried].flatMap(({ id, actions }) => actions.map((action) => [id, action])),
  ];
}

function report() {
  const { turn } = game;
  return {
    ...turn,
    paragraphs: turn.paragraphs.map(paragraph),
    choices: turn.choices.map(entry),
    status: paragraph(turn.status),
    asking: turn.asking?.variable ?? null,
    fault: turn.fault?.rule ?? null,
    values: turn.values,
    inventory: turn.inventory,
    isStuck: turn.isStuck,
    sights: [...(turn.scene?.here ?? []), ...(turn.scene?.carried ?? [])].map((sight) => sight.id).sort(),
    touches: touches().map(([under, action]) => [under, action.label.text, action.reason?.text ?? null]),
    save: game.save(),
  };
}

const requests = {
  script: (text) => void (runtime = vm.runInThisContext(`(() => {${text};return storyrunner})()`)),
  open: (data) => void (editions = runtime.open(data)),
  start: (seed, edition = 0) => ((game = editions[edition].start(seed)), report()),
  restore: (save, seed, edition = 0) => ((game = editions[edition].restore(save, seed)), report()),
  choose: (at) => (game.choose(game.turn.choices[at]), report()),
  touch: (at) => (game.choose(touches()[at][1]), report()),
  switchTo: (edition) => (game.switchTo(editions[edition]), report()),
  page: (id) => game.page(id).map(paragraph),
  edition: (method, ...args) => editions[0][method](...args),
  game: (method, ...args) => (game[method](...args), report()),
  evaluate: (code, argument) => vm.runInThisContext(code)(argument),
};

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const [name, ...args] = JSON.parse(line);
  let answer;
  try {
    answer = { result: requests[name](...args) };
  } catch (error) {
    answer =
      error instanceof runtime.SaveError
        ? { refused: error.message }
        : error.rule
          ? { fault: error.rule }
          : { error: error.stack.slice(-600) };
  }
  // A bigint goes as its digits, between two characters that no test puts in a text.
  const text = JSON.stringify(answer, (_, value) => (typeof value == "bigint" ? `\ufdd0${value}\ufdd0` : value));
  process.stdout.write(text.replace(/"\ufdd0(-?\d+)\ufdd0"/g, "$1") + "\n");
});
