// The list of answers: its rows, their order, and the reader's place among them.

import { answerRow } from "./answers.js";
import { element } from "./dom.js";

export const list = document.getElementById("answers");
const offer = document.getElementById("offer");
let reorder; // shows the second stage's order, which waits while the reader is busy with the rows
let isPointing = false; // A pointer that merely lies there while its owner types is not.

export const rows = () => [...list.querySelectorAll("details")];
export const wordOf = (row) => row?.dataset.word;
const summaryOf = (row) => row?.firstElementChild;
const item = (row) => element("li", {}, row);
const hasFocus = (node) => node.contains(document.activeElement);

// A reader who is among the answers stays on the same word, open if it was, or else in the same place.
export function showAnswers(answers, search, opened = []) {
  const before = rows();
  const place = before.findIndex(hasFocus);
  withdrawOffer();
  isPointing = false;
  list.dir = search?.run.right_to_left ? "rtl" : "ltr";
  list.replaceChildren(...answers.map((answer) => item(answerRow(answer, search))));
  const after = rows();
  for (const row of after) row.open = opened.includes(wordOf(row));
  if (place < 0) return;
  const same = after.find((row) => wordOf(row) === wordOf(before[place]));
  if (same) same.open ||= before[place].open;
  (summaryOf(same ?? after[place] ?? after.at(-1)) ?? document.querySelector("[name=q]")).focus();
}

export function addAnswers(answers, search) {
  reorder?.();
  const shown = new Set(rows().map(wordOf));
  const added = answers.filter(({ word }) => !shown.has(word)).map((answer) => answerRow(answer, search));
  list.append(...added.map(item));
  summaryOf(added[0] ?? rows().at(-1)).focus();
}

// The rows take the order of `answers` as soon as that disturbs nobody, and then `done` is called.
export function offerOrder(answers, search, done) {
  reorder = () => {
    const wasAsked = hasFocus(offer);
    withdrawOffer();
    const open = new Map(rows().flatMap((row) => (row.open ? [[wordOf(row), row]] : [])));
    const ordered = answers.map((answer) => open.get(answer.word) ?? answerRow(answer, search));
    list.replaceChildren(...[...new Set([...ordered, ...open.values()])].map(item));
    done();
    if (wasAsked) summaryOf(rows()[0]).focus();
  };
  reorderIfIdle();
  const words = (items, word) => JSON.stringify(items.map(word));
  offer.hidden = !reorder || words(answers, ({ word }) => word) === words(rows(), wordOf);
}

export function withdrawOffer() {
  reorder = null;
  offer.hidden = true;
}

function reorderIfIdle() {
  if (!isPointing && !hasFocus(list) && !rows().some((row) => row.open)) reorder?.();
}

// A row and its distance from the top of the window, which hold even if the rows above it change their heights.
export function currentPlace() {
  const row = rows().find((row) => row.getBoundingClientRect().bottom > 0);
  return row && scrollY ? { word: wordOf(row), top: row.getBoundingClientRect().top } : null;
}

export async function returnTo({ place, opened = [] }, signal) {
  await Promise.all(rows().map((row) => row.load()));
  if (signal.aborted) return;
  const named = (word) => rows().find((row) => wordOf(row) === word);
  const box = named(place?.word)?.getBoundingClientRect();
  scrollTo(0, box ? scrollY + box.top - Math.max(place.top, -box.height) : 0);
  const last = named(opened.at(-1));
  const { top, bottom } = last?.getBoundingClientRect() ?? {};
  if (bottom > 0 && top < innerHeight) summaryOf(last).focus({ preventScroll: true });
}

for (const type of ["pointermove", "pointerdown", "wheel"]) {
  list.addEventListener(type, () => (isPointing = true), { passive: true });
}
list.addEventListener("pointerleave", ({ pointerType }) => {
  if (pointerType !== "mouse") return; // A finger leaves just before its tap lands.
  isPointing = false;
  reorderIfIdle();
});
addEventListener("focusin", reorderIfIdle);
offer.querySelector("button").addEventListener("click", () => reorder());
