// An answer, and the entry that it opens to.

import { button, element, get, text } from "./dom.js";

const TABLES = {
  pos: "Likely part of speech",
  lexnames: "Topics",
  categories: "Thesaurus groups",
  sememes: "Ideas in its meaning",
  morphemes: "Word parts",
};
const OF_MEANING = ["lexnames", "categories", "sememes"];
const REASONS = {
  dense: "A definition says much the same thing.",
  lexical: "A definition uses words like yours.",
  vector: "The word itself is close in meaning.",
  neighbours: "It resembles other words that fit well.",
  relations: "It is related to one of your words.",
  spelling: "It is spelt partly like your words.",
  speller: "Its characters suit your description.",
  pos: "It is the kind of word that you seem to want.",
  prior: "It is a familiar sort of word.",
};
const SHOWN_REASONS = 4;
const UNSAID = /^(offensive|(un)?countable|(in|di|ambi)?transitive|(not )?comparable)$/; // usage labels
const SHOWN_LABELS = 5;
const SLIGHT = 0.1; // of the strongest reason

export const posName = (tag, run) => run.pos_names[tag] ?? tag;
export const labelName = (names, table, label) => new Map(Object.entries(names?.[table] ?? {})).get(label) ?? label;

export function answerItem(answer, run) {
  const summary = element(
    "summary",
    {},
    text("b", { className: "word", lang: run.language }, answer.spelling ?? answer.word),
    pos(answer, run),
    gloss(answer, run),
  );
  const body = element("div", { className: "entry" });
  const details = element("details", {}, summary, body);
  let entry;
  async function load() {
    if (!details.open || entry) return;
    if (body.contains(document.activeElement)) summary.focus();
    body.replaceChildren(text("p", { className: "quiet" }, "Loading…"));
    try {
      entry = await get(`words/${encodeURIComponent(answer.word)}`, { v: run.name });
      const about = element("div", {}, reasons(answer), ...labels(entry, answer, run));
      body.replaceChildren(definitions(entry, answer, run), about);
    } catch (error) {
      const retry = !error.final && button("Try again", load);
      body.replaceChildren(element("div", {}, text("p", { className: "error" }, error.message), retry));
    }
  }
  details.addEventListener("toggle", load);
  details.dataset.word = answer.word;
  return element("li", {}, details);
}

function pos(sense, run) {
  const names = sense.pos?.split("/").map((tag) => posName(tag, run));
  return names && text("i", { className: "pos", lang: run.language }, names.join(", "));
}

function gloss({ definition, usage, offensive, language }, run) {
  const own = usage?.split("; ").filter((label) => !UNSAID.test(label)) ?? [];
  const meaning = text("span", { lang: language ?? run.language }, definition ?? "");
  return element(
    "span",
    { className: "gloss", dir: meaning.dir },
    offensive && text("strong", { className: "offensive" }, "offensive"),
    own.length && text("span", { className: "usage" }, `(${own.join(", ")})`),
    meaning,
  );
}

function section(heading, ...content) {
  return element("section", {}, text("h2", {}, heading), ...content);
}

function definitions(entry, answer, run) {
  const isMatch = ({ definition }) => definition === answer.definition;
  const isOfPos = (sense) => sense.pos === answer.pos;
  const items = [...entry.definitions]
    .sort((a, b) => isMatch(b) - isMatch(a) || isOfPos(b) - isOfPos(a))
    .map((sense) => element("li", { className: isMatch(sense) ? "matched" : "" }, pos(sense, run), gloss(sense, run)));
  const none = text("p", { className: "quiet" }, "No dictionary here defines this word.");
  return section("Definitions", items.length ? element("ul", { className: "senses" }, ...items) : none);
}

function labels(entry, answer, run) {
  return Object.entries(entry.labels).map(([table, own]) => {
    const predicted = Object.entries(entry.predicted?.[table] ?? {}).filter(([label]) => !own.includes(label));
    const reason = answer.reasons.find(({ part }) => part === table);
    const known = table === "morphemes" ? entry.word_parts.map(({ surface }) => surface)
      : table === "pos" ? [] : new Set([...(reason?.labels ?? []).filter((label) => own.includes(label)), ...own]);
    const suggested = reason?.score > 0 && reason.labels[0];
    const chips = [
      ...[...known].map((label) => chip(entry, run, table, label, label === suggested ? "suggested" : "")),
      ...predicted.map(([label, confidence]) => chip(entry, run, table, label, "predicted", confidence)),
    ];
    const title = Object.hasOwn(TABLES, table) ? TABLES[table] : table.replace(/[_-]/g, " ");
    return chips.length && section(title, shortened(chips));
  });
}

function chip(entry, run, table, label, className, confidence) {
  const name = labelName(entry.names, table, label);
  // The name is searched for too, or "animals" would open with the most frequent words: world, down and man.
  const q = OF_MEANING.includes(table) && name !== label && /\p{L}/u.test(name) && { q: name };
  const href = `?${new URLSearchParams({ ...q, label: `${table}=${label}`, v: run.name })}`;
  // A word part is shown as it is spelt, and its name says what it means.
  const [shown, meaning] = table === "morphemes" ? [label, name !== label && name] : [name];
  const notes = [meaning, confidence && `a guess, ${Math.floor(100 * confidence)}% sure`].filter((note) => note);
  // A part may be finer or coarser than the morphemes by which words are listed.
  const isListed = table !== "morphemes" || entry.labels.morphemes.includes(label);
  return element(
    "li",
    { className },
    isListed ? text("a", { href, lang: run.language, title: "List its words" }, shown)
      : text("span", { lang: run.language }, shown),
    ...notes.flatMap((note) => [" ", text("span", { className: "quiet" }, note)]),
  );
}

function shortened(chips) {
  const list = element("ul", { className: "chips" }, ...chips);
  if (chips.length <= SHOWN_LABELS + 1) return list;
  const rest = chips.slice(SHOWN_LABELS);
  const more = button(`${rest.length} more`, () => {
    list.replaceChildren(...chips);
    rest[0].querySelector("a")?.focus();
  });
  list.replaceChildren(...chips.slice(0, SHOWN_LABELS), element("li", {}, more));
  return list;
}

function reasons(answer) {
  if (!answer.reasons.length) return null;
  const best = answer.reasons
    .filter(({ part, score, labels }) => score > 0 && (Object.hasOwn(REASONS, part) || labels.length))
    .filter(({ part }) => answer.definition || !["dense", "lexical"].includes(part))
    .sort((a, b) => b.score - a.score);
  const shown = best.filter(({ score }) => score >= SLIGHT * best[0].score).slice(0, SHOWN_REASONS);
  const items = shown.map(({ part, score, labels: [label] }) => {
    const bar = element("div", { className: "bar" });
    bar.style.width = `${(100 * score) / shown[0].score}%`;
    const name = label && text("q", {}, part === "morphemes" ? label : labelName(answer.names, part, label));
    const opening = `Your description suggests ${part === "morphemes" ? "the word part " : ""}`;
    const sentence = Object.hasOwn(REASONS, part) ? [REASONS[part]] : [opening, name, "."];
    return element("li", {}, element("p", { dir: "ltr" }, ...sentence), element("div", { className: "track" }, bar));
  });
  const weak = text("p", { className: "quiet" }, "It is only a loose match for your description.");
  return section("Why this word", items.length ? element("ul", { className: "reasons" }, ...items) : weak);
}
