// Sound plays only in answer to the reader: on a move that brings it, or at a press of its own button.

/** @type {HTMLAudioElement | undefined} */
let playing;

/** Stops what is playing, and plays these in turn. @param {string[]} files */
function play([file, ...rest]) {
  playing?.pause();
  const address = media.get(file);
  const audio = (playing = address ? new Audio(address) : undefined);
  for (const each of all(".sound")) set(each, { "aria-pressed": !!audio && each.dataset.file == file });
  const next = () => playing == audio && play(rest);
  if (audio) audio.onended = next;
  audio?.play().catch(next);
}

/** @param {string} file @param {Child[]} words */
const soundButton = (file, words) =>
  set(
    button((event) => play(/** @type {Element} */ (event.currentTarget).ariaPressed == "true" ? [] : [file]), ...words),
    { class: "sound", "data-file": file, "aria-pressed": false },
  );

/** A sound goes on through moves that bring none. @param {Story.Turn} turn */
function playSoundsOf({ paragraphs, change }) {
  const files = paragraphs.flatMap((each) =>
    each.media?.kind == "sound" && media.has(each.media.file) ? each.media.file : [],
  );
  if (change && (files[0] || change != "move")) play(settings.muted || change == "undo" ? [] : files);
}
