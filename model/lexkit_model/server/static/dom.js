// Elements, and the server's replies.

const PATIENCE = 15_000; // ms

// Strings become text nodes, so nothing from a query or a dictionary is ever read as markup.
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child));
  return node;
}

// Text runs the way that most of its letters do, and leaves its neighbours alone.
// The browser would go by the first letter, and so turn an Arabic sentence that opens with "DNA".
export function text(tag, properties, content) {
  const count = (letters) => content.match(letters)?.length ?? 0;
  const rightToLeft = count(/[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC]/g);
  return element(tag, { dir: 2 * rightToLeft > count(/\p{L}/gu) ? "rtl" : "ltr", ...properties }, content);
}

export function button(label, onclick, lang = "en") {
  return text("button", { type: "button", onclick, lang }, label);
}

// Trying again would not help.
export function mistake(message) {
  return Object.assign(new Error(message), { final: true });
}

export async function get(path, parameters, signal) {
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), PATIENCE);
  signal?.addEventListener("abort", () => request.abort());
  let response, body;
  try {
    response = await fetch(`${path}?${new URLSearchParams(parameters)}`, { signal: request.signal });
    body = await response.json();
  } catch {
    if (request.signal.aborted) throw new Error("The server is taking too long to answer.");
    if (!response || response.ok) throw new Error("The server cannot be reached.");
  } finally {
    clearTimeout(timer);
  }
  if (response.ok) return body;
  const message = body?.detail ?? `The server answered with error ${response.status}.`;
  throw response.status < 500 ? mistake(message) : new Error(message);
}
