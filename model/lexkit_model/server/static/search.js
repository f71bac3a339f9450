// The search form, which the page's address mirrors.

import { answerItem, element, get } from "./answers.js";

const FIELDS = ["q", "pos", "pattern", "length", "v"];
const PAUSE = 200; // ms without typing before a search
const SETTLED = 1500; // ms on screen after which a search keeps its place in the history
const PAGE = 20;
const LONGEST = 1000;

const form = document.forms[0];
// `form.elements.length` is the number of fields, and not the field called "length".
const field = (name) => form.querySelector(`[name=${name}]`);
const [status, list, more] = ["status", "answers", "more"].map((id) => document.getElementById(id));
let runs, timer, request;
let composing = false;
let count = PAGE;
let shownAt = -Infinity;

const currentRun = () => runs.find((run) => run.name === field("v").value);

function parameters() {
  const filled = FIELDS.map((name) => [name, field(name).value.trim()]).filter(([, value]) => value);
  return Object.fromEntries(filled);
}

function say(className, ...content) {
  status.className = className;
  status.replaceChildren(...content);
}

function button(label, onclick, lang = "en") {
  return element("button", { type: "button", onclick, lang }, label);
}

function showError(error, retry) {
  list.replaceChildren();
  more.hidden = true;
  say("notice error", element("p", {}, error.message), ...(error.final ? [] : [button("Try again", retry)]));
}

function showRun(pos) {
  const run = currentRun();
  field("pos").replaceChildren(new Option("any", ""), ...run.pos.map((tag) => new Option(tag)));
  field("pos").value = run.pos.includes(pos) ? pos : "";
  field("q").placeholder = run.prompt;
  field("pattern").placeholder = run.example_pattern;
  document.getElementById("sources").textContent = [...run.credits.map(({ source }) => source), "wordfreq"].join(", ");
  const credits = run.credits.map(({ source, citation, terms }) => `${citation ?? `${source}.`} Terms: ${terms}.`);
  credits.push("Frequencies are from wordfreq, by Robyn Speer. Terms: CC BY-SA 4.0.");
  document.getElementById("credits").replaceChildren(...credits.map((text) => element("li", {}, text)));
}

function showExamples(run) {
  const choose = (text) => () => {
    field("q").value = text;
    field("q").focus();
    commit(true);
  };
  const examples = run.example_queries.map((text) => button(text, choose(text), run.language));
  say("notice", element("p", {}, "Try a description:"), ...examples);
}

async function search() {
  request?.abort();
  const { signal } = (request = new AbortController());
  const [given, run] = [parameters(), currentRun()];
  if (!/[\p{L}\p{N}]/u.test(given.q ?? "")) delete given.q;
  const blank = Object.keys(given).length === 1;
  document.title = given.q ? `${given.q} · lexkit` : "lexkit reverse dictionary";
  list.ariaBusy = "true";
  if (count === PAGE) more.hidden = true; // or it would add this search's words to the last one's
  try {
    if ([...(given.q ?? "")].length > LONGEST) {
      throw Object.assign(new Error("Shorten the description to 1,000 characters or fewer."), { final: true });
    }
    const answers = blank ? [] : await get("search", { ...given, k: count }, signal);
    const kept = count > PAGE ? list.children.length : 0;
    if (!kept) list.replaceChildren();
    list.append(...answers.slice(kept).map((answer) => answerItem(answer, run)));
    if (kept) list.children[kept]?.querySelector("summary").focus();
    more.hidden = answers.length < count || count >= LONGEST;
    if (blank) showExamples(run);
    else if (answers[0]?.correction) say("quiet", "Showing words for ", element("q", { lang: run.language }, answers[0].correction));
    else if (answers.length) say("unseen", `${answers.length} words`);
    else say("notice", element("p", {}, "No word passes the filters."), button("Clear the filters", clearFilters));
  } catch (error) {
    if (!signal.aborted) showError(error, search);
  }
  if (!signal.aborted) list.ariaBusy = "false";
}

// Searches that follow each other quickly share one entry in the history, so Back skips half-typed ones.
function commit(deliberate) {
  clearTimeout(timer);
  const address = `?${new URLSearchParams(parameters())}`;
  const changed = address !== location.search;
  if (changed) history[performance.now() - shownAt > SETTLED ? "pushState" : "replaceState"](null, "", address);
  if (changed || deliberate) shownAt = deliberate ? -Infinity : performance.now();
  if (!changed && !deliberate) return;
  count = PAGE;
  search();
}

function clearFilters() {
  for (const name of ["pos", "pattern", "length"]) field(name).value = "";
  field("q").focus();
  commit(true);
}

function restore() {
  clearTimeout(timer);
  const given = new URLSearchParams(location.search);
  for (const name of ["q", "pattern", "length"]) field(name).value = given.get(name) ?? "";
  const named = (key) => runs.find((run) => run[key] === given.get("v"));
  field("v").value = (named("name") ?? named("language") ?? runs[0]).name;
  showRun(given.get("pos"));
  [count, shownAt] = [PAGE, -Infinity];
  search();
}

function typed(event) {
  clearTimeout(timer);
  if (composing) return;
  if (event.target === field("v")) showRun(field("pos").value);
  if (event.target instanceof HTMLSelectElement) commit(true);
  else timer = setTimeout(commit, PAUSE, false);
}

function moveFocus(event) {
  const stops = [field("q"), ...list.querySelectorAll("summary")];
  const at = stops.indexOf(event.target);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing || at < 0) return;
  const next = step ? stops[at + step] : event.key === "Escape" && at > 0 && stops[0];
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
  field("v").append(...runs.map((run) => new Option(`${run.language_name} (${run.name})`, run.name)));
  const early = field("q").value; // typed while the page was loading
  restore();
  if (early && !field("q").value) {
    field("q").value = early;
    commit(false);
  }
  form.addEventListener("input", typed);
  form.addEventListener("compositionend", typed);
  more.addEventListener("click", () => {
    count += PAGE;
    search();
  });
  addEventListener("popstate", restore);
  addEventListener("keydown", moveFocus);
}

form.addEventListener("compositionstart", () => {
  composing = true;
  clearTimeout(timer);
});
form.addEventListener("compositionend", () => (composing = false));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (runs && !composing) commit(true);
});
start();
