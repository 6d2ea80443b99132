// The reader's settings and language, the story's pages, and the endings found.

const SETTINGS_KEY = "storyrunner settings";

/** They hold for every story on the host. @type {Settings} */
const settings = { size: 0, theme: "auto", muted: false, ...read(SETTINGS_KEY) };

/** @param {Partial<Settings>} [change] */
function adjust(change) {
  Object.assign(settings, change && read(SETTINGS_KEY), change);
  if (change) write(SETTINGS_KEY, settings);
  root.style.setProperty("--zoom", `${1.12 ** settings.size || 1}`);
  root.className = settings.theme;
  for (const each of all("[data-theme]")) set(each, { "aria-pressed": each.dataset.theme == settings.theme });
  set($("mute"), { "aria-pressed": settings.muted });
}

/** With its script and region, if the tag gives none: `zh-TW` is `zh-Hant-TW`. @param {string | null} tag */
const localeOf = (tag) => attempt(() => new Intl.Locale(/** @type {string} */ (tag)).maximize());

/** The nearest to the first of these languages that the story has. @param {(string | null)[]} wanted */
function editionFor(wanted) {
  for (const locale of editions[1] ? wanted.map(localeOf) : []) {
    let alike = editions.filter((each) => locale && localeOf(each.language)?.language == locale.language);
    for (const part of /** @type {const} */ (["script", "region"])) {
      const nearer = alike.filter((each) => localeOf(each.language)?.[part] == locale?.[part]);
      if (nearer[0]) alike = nearer;
    }
    if (alike[0]) return alike.find((each) => wanted.includes(each.language)) ?? alike[0];
  }
  return editions[0];
}

/** Words the page in that edition's language. @param {Story.Edition} chosen */
function useEdition(chosen) {
  edition = chosen;
  const { language, author, pages } = edition;
  const title = (document.title = edition.title || about.name);
  set(root, { lang: language, dir: about.rightToLeft.includes(language) ? "rtl" : "ltr" });
  for (const each of all("[data-say]")) fill(each, say(`${each.dataset.say}`));
  for (const each of all("[data-label]")) {
    const words = say(`${each.dataset.label}`);
    set(each, { "aria-label": words, [each.matches("button") ? "title" : "placeholder"]: words });
  }
  put("title", title);
  put("running-title", make("bdi", title));
  put("byline", author && say("game.byline", { author }));
  put("pages", ...pages.map((page) => button(() => openPage(page), page.title)));
  put("help", helpText());
  directed($("help"));
  $("language").value = language;
}

const helpText = () =>
  ["help_options", edition.isWorld && "help_touch", edition.takesCommands && "help_typing"]
    .flatMap((name) => (name ? say(name) : []))
    .join(" ");

/** @param {{id: string, title: string}} page */
function openPage({ id, title }) {
  put("sheet-title", title);
  put("sheet-text", ...game.page(id).map(typeset));
  $("sheet").showModal();
  $("sheet-text").focus();
}

function showEndings() {
  const { found, total } = endingsFound();
  $("endings").hidden = total < 2;
  put(
    "endings",
    make("h3", say("endings")),
    make("p", say("endings_found", { found: found.length, total })),
    found[0] && make("ul", ...found.map(({ title, ending }) => make(`li.${ending}`, make("bdi", title)))),
  );
}

onPress("open-menu", () => {
  showEndings();
  $("menu").showModal();
});

/** The paragraph at the top of the view stays there. @param {number} step */
function resize(step) {
  const anchor = all("h1, #story .passage > *").find((each) => each.getBoundingClientRect().bottom > 48) ?? $("moves");
  const { top } = anchor.getBoundingClientRect();
  adjust({ size: Math.max(-2, Math.min(settings.size + step, 6)) });
  scrollBy({ top: anchor.getBoundingClientRect().top - top, behavior: "instant" });
}

onPress("smaller", () => resize(-1));
onPress("larger", () => resize(1));
for (const each of all("[data-theme]")) each.onclick = () => adjust({ theme: each.dataset.theme });
$("mute").hidden = !about.hasSound;
onPress("mute", () => {
  adjust({ muted: !settings.muted });
  play([]);
});
$("languages").hidden = !$("language").children[0];
$("language").onchange = () => {
  switchLanguage(editionFor([$("language").value]));
  showEndings();
};
for (const dialog of /** @type {HTMLDialogElement[]} */ (all("dialog"))) {
  // Its content fills it, so only a click on the backdrop reaches the dialog itself.
  dialog.onclick = ({ target }) => {
    if (/** @type {Element} */ (target).matches("dialog, .close")) dialog.close();
  };
}
