// Elements and requests. Text from the database only ever becomes a text node.

export const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== null && value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child));
  return node;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function say(text, isError = false) {
  byId("message").textContent = text;
  byId("message").className = isError ? "error" : "";
}

async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server has stopped. Run taiyaku review again.");
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

export const get = (name, parameters = {}) => request(`/api/${name}?${new URLSearchParams(parameters)}`);

export const save = (decisions) =>
  request("/api/decisions", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(decisions),
  });

// Actions run one after another, so a fast typist's keys each meet the item that the last one left.
let turn = Promise.resolve();
let waiting = 0;
export function inTurn(action) {
  document.body.setAttribute("aria-busy", ++waiting > 0);
  turn = turn
    .then(action)
    .catch((error) => say(error.message, true))
    .finally(() => document.body.setAttribute("aria-busy", --waiting > 0));
}

export function highlighted(text, word) {
  const escaped = word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/[ -]/g, "[ -]?");
  const pattern = /^[\x20-\x7e]+$/.test(word) ? `(?<![a-z])${escaped}(?:e?s)?` : escaped;
  return text.split(new RegExp(`(${pattern})`, "i")).map((part, i) => (i % 2 ? html("mark", {}, part) : part));
}

export function meter(share, status = "") {
  const bar = html("i");
  bar.style.width = `${share * 100}%`;
  return html("span", { class: `meter ${status}` }, html("span", {}, bar), share.toFixed(2));
}

export const example = ({ ja, en, ja_url, en_url }, jaWord, enWord) =>
  html(
    "blockquote",
    {},
    html("p", { lang: "ja", title: ja_url }, jaWord ? highlighted(ja, jaWord) : ja),
    html("p", { title: en_url }, enWord ? highlighted(en, enWord) : en),
  );
