// inkjs.js FILE          compile an ink story
// inkjs.js FILE MOVES    then play it at random, and print the microseconds that a move took
const { Compiler } = require("inkjs/full");
const story = new Compiler(require("fs").readFileSync(process.argv[2], "utf8")).Compile();

function play(moves) {
  const start = process.hrtime.bigint();
  for (let made = 0; made < moves; made++) {
    const labels = story.currentChoices.map((choice) => choice.text);
    if (labels.length) story.ChooseChoiceIndex(Math.floor(Math.random() * labels.length));
    else story.ResetState();
    story.ContinueMaximally();
  }
  return Number(process.hrtime.bigint() - start) / 1000 / moves;
}

const moves = Number(process.argv[3] || 0);
if (moves) {
  play(moves / 5); // Both sides warm up first.
  console.log(play(moves));
}
