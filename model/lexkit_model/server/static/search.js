// The search form, which the page's address mirrors.

import { posName } from "./answers.js";
import { button, element, get, mistake, text } from "./dom.js";
import { addAnswers, currentPlace, list, offerOrder, returnTo, rows, showAnswers, withdrawOffer, wordOf } from "./list.js";

const FILTERS = ["pos", "pattern", "length"];
const PAUSE = 200; // ms without typing before a search, or without scrolling before the place is noted
const SETTLED = 1500; // ms on screen after which a search keeps its place in the history
const PAGE = 20;
const MOST = 1000; // answers
const LONGEST = { q: [1000, "description"], pattern: [63, "spelling"], length: [64, "length"] };

const form = document.forms[0];
// `form.elements.length` is the number of fields, and not the field called "length".
const field = (name) => form.querySelector(`[name=${name}]`);
const part = (id) => document.getElementById(id);
const [status, more, trouble, chosen, progress] = ["status", "more", "trouble", "chosen", "progress"].map(part);
let runs, typing, scrolling, request;
let labels = []; // each is TABLE=LABEL
let shown; // the search that the list answers: its run and its parameters
let composed = ""; // what an input method holds, and has not yet handed over
let shownAt = -Infinity;
let stepping; // the menu that the reader is going through by key

const currentRun = () => runs.find((run) => run.name === field("v").value);

// Phones compose every word as it is typed. Only the letters that stand for Chinese or Japanese must wait.
const isSoundedOut = () => !currentRun().spaced && /[\p{sc=Latin}\p{sc=Bopomofo}]/u.test(composed);

function parameters() {
  const typed = ["q", ...FILTERS].map((name) => [name, field(name).value.trim()]);
  const all = [...typed, ...labels.map((label) => ["label", label]), ["v", field("v").value]];
  return new URLSearchParams(all.filter(([, value]) => value));
}

// Whatever was asked before is dropped, so an old reply never replaces a newer one.
function begin() {
  request?.abort();
  request = new AbortController();
  trouble.hidden = true;
  setBusy(true);
  return request.signal;
}

function setBusy(isBusy) {
  list.ariaBusy = String(isBusy);
  progress.className = isBusy ? "moving" : "";
}

async function fetchAnswers({ given }, options, signal) {
  const asked = new URLSearchParams([...given, ...Object.entries(options)]);
  for (const [name, [most, title]] of Object.entries(LONGEST)) {
    const message = `Shorten the ${title} to ${most.toLocaleString("en")} characters or fewer.`;
    if ([...(given.get(name) ?? "")].length > most) throw mistake(message);
  }
  if (given.has("pattern") && !/[?*？؟＊]/.test(given.get("pattern"))) asked.set("pattern", `${given.get("pattern")}*`);
  return isBlank(given) ? [] : get("search", asked, signal);
}

const isBlank = (given) => [...given.keys()].every((name) => name === "v");

function say(className, ...content) {
  if (status.contains(document.activeElement)) field("q").focus();
  status.className = className;
  status.replaceChildren(...content.filter((child) => child));
}

function showError(error, retry) {
  showAnswers([]);
  if (error.final) say("notice", element("p", {}, error.message));
  else say("notice error", element("p", {}, error.message), button("Try again", () => retry()));
}

function showTrouble(message) {
  Object.assign(trouble, { hidden: false, textContent: message });
}

// An address may ask for what the menu lacks, such as "noun,verb". The server then says if that is a mistake.
function showRun(pos) {
  const run = currentRun();
  const tags = [...new Set([...run.pos, pos])].filter((tag) => tag);
  field("pos").replaceChildren(new Option("any", ""), ...tags.map((tag) => new Option(posName(tag, run), tag)));
  field("pos").value = pos;
  field("pos").parentElement.hidden = !tags.length;
  list.classList.toggle("untagged", !run.pos.length);
  Object.assign(field("q"), { placeholder: run.prompt, lang: run.language });
  part("example").replaceChildren(text("code", { lang: run.language }, run.example_pattern));
  showSources(run);
}

function showSources({ dictionary, credits, words }) {
  const glossary = dictionary && [`Describe one of the ${words.toLocaleString("en")} terms in `, text("b", {}, dictionary), "."];
  part("purpose").replaceChildren(...(glossary || ["Describe a word, and get the word."]));
  part("sources").textContent = dictionary ?? [...credits.map(({ source }) => source), "wordfreq"].join(", ");
  const lines = credits.map(({ source, citation, terms }) => `${citation ?? `${source}.`} Terms: ${terms}.`);
  lines.push("Frequencies are from wordfreq, by Robyn Speer. Terms: CC BY-SA 4.0.");
  part("credits").replaceChildren(...lines.map((line) => element("li", {}, line)));
  part("credits").parentElement.hidden = Boolean(dictionary);
}

function showExamples(run) {
  const examples = run.example_queries.map((q) => button(q, () => change({ q }), run.language));
  const advice = examples.length ? "Try a description:" : "Say what the word means, in your own words.";
  say("notice", element("p", {}, advice), ...examples);
}

function showSummary(answers, { run, given }) {
  const isFiltered = [...FILTERS, "label"].some((name) => given.has(name));
  const clear = isFiltered && button("Clear the filters", clearFilters);
  const { correction, poor_list: arePoor } = answers[0] ?? {};
  const corrected = correction && element("p", {}, "Showing words for ", text("q", { lang: run.language }, correction));
  if (isBlank(given)) showExamples(run);
  else if (!answers.length) say("notice", element("p", {}, isFiltered ? "No word passes the filters." : "No word was found."), clear);
  else if (arePoor) {
    const advice = isFiltered ? "Try other words, or fewer filters." : "Try other words.";
    say("notice poor", corrected, element("p", {}, element("strong", {}, "These are poor matches."), ` ${advice}`), clear);
  } else if (corrected) say("quiet", corrected);
  else sayCount();
}

function sayCount() {
  say("unseen", rows().length === 1 ? "1 word" : `${rows().length} words`);
}

// The server names the labels, since an empty list has no answer that could.
async function showLabels({ run, given }, signal) {
  const conditions = given.getAll("label");
  const asked = [["v", run.name], ...conditions.map((label) => ["label", label])];
  const named = conditions.length ? await get("labels", asked, signal).catch(() => []) : [];
  if (signal.aborted) return;
  const lines = conditions.map((condition, at) => {
    const { table, name } = named[at] ?? {};
    const opening = table === "morphemes" ? "Only words with the part " : "Only words under ";
    const words = name ? [opening, text("q", { lang: run.language }, name)] : ["Only words with a label"];
    const remove = button("Remove", () => change({}, labels.filter((label) => label !== condition)));
    return element("p", {}, element("span", {}, ...words), remove);
  });
  chosen.replaceChildren(...lines);
}

// The first stage's answers show at once, and the second stage's order follows.
// A search that has been seen before goes straight to the second, so that it looks as it did.
async function search({ again = false, returning = false } = {}) {
  const state = history.state ?? {};
  const { count: k = PAGE, opened = [] } = state;
  const [signal, asked] = [begin(), { run: currentRun(), given: parameters() }];
  const q = asked.given.get("q");
  const inStages = Boolean(q) && asked.run.reranks && !again;
  document.title = q ? `${q} · lexkit` : "lexkit reverse dictionary";
  withdrawOffer();
  more.hidden = true; // or it would add this search's words to the last one's
  const named = showLabels(asked, signal);
  let answers;
  try {
    [answers] = await Promise.all([fetchAnswers(asked, inStages ? { k, rerank: false } : { k }, signal), named]);
  } catch (error) {
    if (signal.aborted) return;
    showError(error, search);
    return setBusy(false);
  }
  if (signal.aborted) return;
  shown = asked;
  showAnswers(answers, asked, opened);
  showSummary(answers, asked);
  if (inStages && answers.length) await refine(k, signal);
  if (signal.aborted) return;
  more.hidden = answers.length < k || k >= MOST;
  if (returning) await returnTo(state, signal);
  if (!signal.aborted) setBusy(false);
}

async function refine(k, signal) {
  list.ariaBusy = "false"; // The rows can be read, and only the line above them still moves.
  try {
    const answers = await fetchAnswers(shown, { k }, signal);
    if (!signal.aborted) offerOrder(answers, shown, () => showSummary(answers, shown));
  } catch (error) {
    if (!signal.aborted) showTrouble(`These answers are in a rough order. ${error.message}`);
  }
}

async function showMore() {
  const [signal, k] = [begin(), Math.min((history.state?.count ?? PAGE) + PAGE, MOST)];
  try {
    const answers = await fetchAnswers(shown, { k }, signal);
    if (signal.aborted) return;
    addAnswers(answers, shown);
    more.hidden = answers.length < k || k >= MOST;
    if (status.className === "unseen") sayCount();
    remember({ count: k });
  } catch (error) {
    if (signal.aborted) return;
    showTrouble(error.message);
  }
  setBusy(false);
}

// Back returns to a search as it was left.
function remember(state) {
  history.replaceState({ ...history.state, ...state }, "");
  shownAt = -Infinity;
}

function notePlace() {
  clearTimeout(scrolling);
  if (list.ariaBusy !== "true") history.replaceState({ ...history.state, place: currentPlace() }, "");
}

function toggled({ target }) {
  const [opened, word] = [history.state?.opened ?? [], wordOf(target)];
  if (target.open === opened.includes(word)) return;
  remember({ opened: target.open ? [...opened, word] : opened.filter((other) => other !== word) });
}

// Searches that follow each other quickly share one entry in the history, so Back skips half-typed ones.
function commit(deliberate, replace = performance.now() - shownAt <= SETTLED) {
  clearTimeout(typing);
  const address = `?${parameters()}`;
  const changed = address !== location.search;
  if (changed) {
    notePlace();
    history[replace ? "replaceState" : "pushState"](null, "", address);
  }
  if (changed || deliberate) shownAt = deliberate ? -Infinity : performance.now();
  if (changed || deliberate) search({ again: !changed });
}

function change(values, chosenLabels = labels) {
  for (const [name, value] of Object.entries(values)) field(name).value = value;
  labels = chosenLabels;
  field("q").focus();
  commit(true, false);
}

function clearFilters() {
  change(Object.fromEntries(FILTERS.map((name) => [name, ""])), []);
}

// A label narrows the search that is there. The search box is not focused, or a phone would cover the list with its keys.
function followLabel(event) {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  labels = new URLSearchParams(link.search).getAll("label");
  commit(true, false);
  chosen.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function restore() {
  clearTimeout(typing);
  clearTimeout(scrolling);
  const given = new URLSearchParams(location.search);
  for (const name of ["q", "pattern", "length"]) field(name).value = given.get(name) ?? "";
  labels = given.getAll("label").filter((label) => label);
  const named = (key) => runs.find((run) => run[key] === given.get("v"));
  field("v").value = (named("name") ?? named("language") ?? runs[0]).name;
  showRun(given.getAll("pos").join(","));
  [shownAt, stepping] = [-Infinity, null];
  const returning = Boolean(history.state);
  search({ again: returning, returning });
}

function typed({ target }) {
  clearTimeout(typing);
  if (isSoundedOut()) return;
  if (target === field("v")) {
    labels = []; // They belong to the other run.
    showRun(currentRun().pos.includes(field("pos").value) ? field("pos").value : "");
  }
  if (target instanceof HTMLSelectElement) {
    // Each arrow key changes a menu, and only the choice that is left belongs in the history.
    commit(true, target === stepping);
    stepping = target === document.activeElement ? target : null;
  } else typing = setTimeout(commit, PAUSE, false);
}

function moveFocus(event) {
  const { target, key } = event;
  if (event.isComposing) return;
  const stops = [field("q"), ...list.querySelectorAll("summary")];
  const at = chosen.contains(target) ? 0 : stops.indexOf(target.closest("details")?.firstElementChild ?? target);
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  const next = step ? at >= 0 && stops[at + step] : key === "Escape" && target !== stops[0] && stops[0];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

async function start() {
  try {
    runs = await get("runs", {});
  } catch (error) {
    return showError(error, start);
  }
  field("v").append(...runs.map((run) => new Option(`\u2068${run.language_name}\u2069 (${run.name})`, run.name)));
  field("v").parentElement.hidden = runs.length === 1;
  const early = !history.state && field("q").value; // typed while the page was loading
  restore();
  if (early && !field("q").value) {
    field("q").value = early;
    commit(false);
  }
  form.addEventListener("input", typed);
  form.addEventListener("compositionend", typed);
  for (const type of ["focusout", "pointerdown"]) form.addEventListener(type, () => (stepping = null));
  more.addEventListener("click", showMore);
  list.addEventListener("click", followLabel);
  list.addEventListener("toggle", toggled, true);
  addEventListener("popstate", restore);
  addEventListener("keydown", moveFocus);
  addEventListener("scroll", () => {
    clearTimeout(scrolling);
    scrolling = setTimeout(notePlace, PAUSE);
  });
}

history.scrollRestoration = "manual"; // The browser would scroll before the answers are there.
form.addEventListener("compositionupdate", ({ data }) => (composed = data));
form.addEventListener("compositionend", () => (composed = ""));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (runs && !isSoundedOut()) commit(true);
});
start();
