// What the page shows. `place` is the part that the address keeps.

export const TABS = {
  overview: "Overview",
  category: "Categories",
  term: "Terms",
  concept: "Concepts",
  placement: "Placements",
  document: "Documents",
  sentence: "Sentences",
  change: "Changes",
  words: "Senses",
};
const PLACE = { lang: "ja", show: "", q: "", item: "", trees: "", field: "" };
const MOST_MESSAGE_CHARS = 400;

export const place = {};
export const state = {
  rows: [],
  counts: null,
  unloaded: 0, // rows of the list that are not in `rows`
  marked: new Map(),
  item: null, // the one on screen
  chosen: 0, // of its candidates
  isLeaving: false, // whether another item is on its way
  shownAt: 0,
  message: null,
  dialog: null, // a function that draws it
  waiting: 0,
};

// These outlive a reload, but not the server: the next one on this port may have another database.
const stored = (name) => `${location.search} ${name}`;
export const remembered = (name, otherwise) => JSON.parse(sessionStorage.getItem(stored(name))) ?? otherwise;
export const remember = (name, value) => sessionStorage.setItem(stored(name), JSON.stringify(value));

export const hooks = { draw() {}, resultsChanged() {} };
export const redraw = () => hooks.draw();

function address({ tab, ...values }) {
  const query = new URLSearchParams(Object.entries(values).filter(([name, value]) => value && value !== PLACE[name]));
  return `#${tab}${query.size ? `?${query}` : ""}`;
}

// Each tab is found as it was left, but all share the field.
export function addressOf(tab, changes = {}) {
  const left = remembered(`place ${tab}`, {});
  const item = (left.field ?? "") === place.field ? left.item : "";
  return address({ ...left, item, tab, field: place.field, ...changes });
}

export function readPlace() {
  const [name, query] = location.hash.slice(1).split("?");
  const given = new URLSearchParams(query);
  place.tab = Object.hasOwn(TABS, name) ? name : "overview";
  for (const [each, usual] of Object.entries(PLACE)) place[each] = given.get(each) ?? usual;
  remember(`place ${place.tab}`, place);
}

export function setPlace(changes) {
  remember(`place ${place.tab}`, Object.assign(place, changes));
  history.replaceState(null, "", address(place));
}

export const cut = (text, most) => (text.length > most ? `${text.slice(0, most)}…` : text);

export function say(text, isError = false) {
  state.message = { text: cut(text, MOST_MESSAGE_CHARS), isError };
  redraw();
}

export function forgetError() {
  if (state.message?.isError) state.message = null;
}

// Runs what the reviewer asked for, and reports its failure.
export async function attempt(action) {
  state.waiting++;
  forgetError();
  try {
    const work = action();
    redraw();
    await work;
  } catch (error) {
    say(error.message, true);
  } finally {
    state.waiting--;
    redraw();
  }
}

// Of requests that overtake each other, only the last one's answer counts. The others give undefined.
export function latest() {
  let last = 0;
  return async (request) => {
    const own = ++last;
    try {
      const answer = await request;
      return own === last ? answer : undefined;
    } catch (error) {
      if (own === last) throw error;
    }
  };
}
