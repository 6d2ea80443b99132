// runtime.js SCRIPT EDITIONS MOVES
// Plays at random, and prints the microseconds that a move took: as inkjs.js measures it, and then in the first and the
// last 5,000 of a game of 25,000.
const { readFileSync } = require("fs");
const [script, data] = process.argv.slice(2, 4).map((file) => readFileSync(file, "utf8"));
const [edition] = require("vm").runInThisContext(`${script}storyrunner`).open(JSON.parse(data));
let game = edition.start("1");

function play(moves) {
  const start = process.hrtime.bigint();
  for (let made = 0; made < moves; made++) {
    const labels = game.turn.choices.map((choice) => choice.label.text);
    if (labels.length) game.choose(game.turn.choices[Math.floor(Math.random() * labels.length)]);
    else game.restart();
  }
  return Number(process.hrtime.bigint() - start) / 1000 / moves;
}

const moves = Number(process.argv[4]);
play(moves / 5); // Both sides warm up first.
const move = play(moves);
game = edition.start("1");
const fifths = [1, 2, 3, 4, 5].map(() => play(5000));
console.log(move, fifths[0], fifths[4]);
