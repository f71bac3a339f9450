// An answer, and the entry that it opens to.

import { button, element, get, text } from "./dom.js";

const TABLES = {
  pos: "Likely part of speech",
  lexnames: "Topics",
  categories: "Thesaurus groups",
  sememes: "Ideas in its meaning",
  morphemes: "Word parts",
};
const SAME_THING = "Its definition says much the same thing.";
const REASONS = {
  dense: SAME_THING,
  rerank: SAME_THING,
  lexical: "Its definition has your word",
  vector: "The word itself is close in meaning.",
  relations: "It is related to one of your words.",
  antonym: "The dictionary lists it as an opposite of your word.",
  opposite: "It is close to an opposite of your word.",
  blank: "It is a likely word for the blank in your sentence.",
  spelling: "It is spelt partly like your words.",
  speller: "Its characters suit your description.",
  prior: "It is a common word.",
};
const DOUBTS = {
  loose: "It is only a loose match for your description.",
  poor: "It is a poor match for your description.",
};
const SHOWN_REASONS = 4;
const UNSAID = /^(offensive|(un)?countable|(in|di|ambi)?transitive|(not )?comparable)$/; // usage labels
const SHOWN_LABELS = 5;
const SHOWN_DEFINITIONS = 7;
const SLIGHT = 0.1; // of the strongest reason

export const posName = (tag, run) => run.pos_names[tag] ?? tag;
const labelName = (names, table, label) => new Map(Object.entries(names?.[table] ?? {})).get(label) ?? label;

// A search is a run, and the parameters that were `given`. The row's `load` settles once an open row has its entry.
export function answerRow(answer, search) {
  const { run } = search;
  const summary = element(
    "summary",
    {},
    text("b", { className: "word", lang: run.language }, answer.spelling ?? answer.word),
    pos(answer, run),
    gloss(answer, run),
  );
  const body = element("div", { className: "entry" });
  const details = element("details", {}, summary, body);
  let loading;
  async function fill() {
    if (body.contains(document.activeElement)) summary.focus();
    body.replaceChildren(text("p", { className: "quiet" }, "Loading…"));
    try {
      const entry = await get(`words/${encodeURIComponent(answer.word)}`, { v: run.name });
      const about = element("div", {}, reasons(answer, run), ...labels(entry, answer, search));
      body.replaceChildren(definitions(entry, answer, run), about);
    } catch (error) {
      loading = null;
      const retry = !error.final && button("Try again", details.load);
      body.replaceChildren(element("div", {}, text("p", { className: "error" }, error.message), retry));
    }
  }
  details.load = () => details.open && (loading ??= fill());
  details.addEventListener("toggle", details.load);
  details.dataset.word = answer.word;
  return details;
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
  return section("Definitions", items.length ? shortened("senses", items, SHOWN_DEFINITIONS, " definitions") : none);
}

function labels(entry, answer, search) {
  return Object.entries(entry.labels).map(([table, own]) => {
    const predicted = Object.entries(entry.predicted?.[table] ?? {}).filter(([label]) => !own.includes(label));
    const reason = answer.reasons.find(({ part }) => part === table);
    const known = table === "morphemes" ? entry.word_parts.map(({ surface }) => surface)
      : table === "pos" ? [] : new Set([...(reason?.labels ?? []).filter((label) => own.includes(label)), ...own]);
    const suggested = reason?.holds && reason.score > 0 && reason.labels[0];
    const chips = [
      ...[...known].map((label) => chip(entry, search, table, label, label === suggested ? "suggested" : "")),
      ...predicted.map(([label, confidence]) => chip(entry, search, table, label, "predicted", confidence)),
    ];
    const title = Object.hasOwn(TABLES, table) ? TABLES[table] : table.replace(/[_-]/g, " ");
    return chips.length && section(title, shortened("chips", chips, SHOWN_LABELS));
  });
}

function chip(entry, { run, given }, table, label, className, confidence) {
  const name = labelName(entry.names, table, label);
  const narrowed = new URLSearchParams(given);
  narrowed.set("label", `${table}=${label}`);
  // A word part is shown as it is spelt, and its name says what it means.
  const [shown, meaning] = table === "morphemes" ? [label, name !== label && name] : [name];
  const notes = [meaning, confidence && `a guess, ${Math.floor(100 * confidence)}% sure`].filter((note) => note);
  // A part may be finer or coarser than the morphemes by which words are listed.
  const isListed = table !== "morphemes" || entry.labels.morphemes.includes(label);
  return element(
    "li",
    { className },
    isListed ? text("a", { href: `?${narrowed}`, lang: run.language, title: "Show only words with this label" }, shown)
      : text("span", { lang: run.language }, shown),
    ...notes.flatMap((note) => [" ", text("span", { className: "quiet" }, note)]),
  );
}

function shortened(className, items, most, noun = "") {
  const list = element("ul", { className }, ...items);
  if (items.length <= most + 1) return list;
  const more = button(`${items.length - most} more${noun}`, () => {
    list.replaceChildren(...items);
    (items[most].querySelector("a") ?? Object.assign(items[most], { tabIndex: -1 })).focus();
  });
  list.replaceChildren(...items.slice(0, most), element("li", {}, more));
  return list;
}

const saysTheSame = (...parts) => parts.every((part) => REASONS[part] === SAME_THING);

// A score says only that a word did better than the others. A reason is shown if it also holds by itself.
function reasons(answer, run) {
  if (!answer.reasons.length) return null;
  const best = answer.reasons
    .filter(({ part, score, holds, labels }) => holds && score > 0 && (Object.hasOwn(REASONS, part) || labels.length))
    .sort((a, b) => b.score - a.score)
    .filter(({ part }, at, all) => !all.slice(0, at).some((other) => saysTheSame(other.part, part)));
  const shown = best.filter(({ score }) => score >= SLIGHT * best[0].score).slice(0, SHOWN_REASONS);
  const items = shown.map((reason) => {
    const bar = element("div", { className: "bar" });
    bar.style.width = `${(100 * reason.score) / shown[0].score}%`;
    const said = element("p", { dir: "ltr" }, ...sentence(reason, answer, run));
    return element("li", {}, said, element("div", { className: "track" }, bar));
  });
  const doubt = DOUBTS[answer.fit] ?? (!items.length && "No one reason stands out.");
  return section(
    "Why this word",
    doubt && text("p", { className: "quiet doubt" }, doubt),
    items.length && element("ul", { className: "reasons" }, ...items),
  );
}

function sentence({ part, labels: [label] }, answer, run) {
  const quoted = (words) => text("q", { lang: run.language }, words);
  if (part === "lexical") {
    const words = answer.shared.flatMap((word, at) => [at ? ", " : " ", quoted(word)]);
    return [REASONS.lexical, answer.shared.length > 1 && "s", ...words, "."];
  }
  if (Object.hasOwn(REASONS, part)) return [REASONS[part]];
  if (part === "morphemes") return ["Your description suggests the word part ", quoted(label), "."];
  return ["Your description suggests ", quoted(labelName(answer.names, part, label)), "."];
}
