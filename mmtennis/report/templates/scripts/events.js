// The page's state: its events with the user's edits, and which one is chosen.
"use strict";
const state = { player: data.players[0], events: [], chosen: null, filter: "all" };
const listeners = { events: [], chosen: [], time: [] };
const on = (change, listener) => listeners[change].push(listener);
const tell = (change) => listeners[change].forEach((listener) => listener());

const isListed = (event) => event.correction !== "deleted";
const eventsOf = (player) => state.events.filter((event) => event.player === player.name && isListed(event));
const ofType = (events, label) => events.filter((event) => event.label === label);
const typesIn = (events) => data.labels.filter((label) => events.some((event) => event.label === label));

// Edits are a log of {id, player, peak, label}, where a null label deletes. The browser keeps it
// until results that hold an edit come, and mmtennis/io/corrections.py applies it as here.
const STORE = `mmtennis:${data.id}`;
let edits = [];
data.reasons.new = "It is measured once the correction is saved and taken in.";

function readEdits() {
  try {
    edits = JSON.parse(localStorage.getItem(STORE)) ?? [];
  } catch {} // a browser may forbid storage, and then only this tab knows the edits
  edits = edits.filter(({ id }) => !data.appliedEdits.includes(id));
}

function storeEdits() {
  try {
    localStorage.setItem(STORE, JSON.stringify(edits));
  } catch {
    onbeforeunload = (event) => edits.some(({ saved }) => !saved) && event.preventDefault();
  }
}

function eventNear(events, player, time) {
  const near = events.filter((event) => event.player === player && Math.abs(event.peak - time) <= data.sameEvent);
  return least(near, (event) => Math.abs(event.peak - time));
}

function applyEdits() {
  const events = data.events.map((event) => ({ ...event }));
  for (const { player, peak, label } of edits) {
    let event = eventNear(events, player, peak);
    if (!event) events.push((event = { player, label: label ?? "", foundAs: null, correction: "deleted" }));
    if (event.foundAs === null && !isListed(event)) {
      const blank = { contact: null, confidence: null, values: data.measures.map(() => "new"), phases: {}, scores: [], notes: [], oddness: Infinity };
      Object.assign(event, blank, { peak, start: peak - 0.5, end: peak + 0.5 });
    }
    if (label && label !== event.label) Object.assign(event, { measuredAs: event.measuredAs ?? event.label, label });
    if (label && label !== event.foundAs) event.confidence = null;
    if (label && !data.labels.includes(label)) data.labels.push(label);
    event.correction = !label ? "deleted" : event.foundAs === null ? "added" : "changed";
  }
  state.events = events.sort((a, b) => a.peak - b.peak);
  events.filter(isListed).forEach((event, n) => (event.number = n + 1));
  showEdits();
}

function showEdits() {
  const unsaved = edits.filter(({ saved }) => !saved).length;
  byId("unsaved").hidden = !edits.length;
  byId("edits").textContent = unsaved ? `${several(unsaved, "correction")} not saved yet.` : "Corrections saved.";
  byId("after-saving").hidden = unsaved > 0;
  byId("undo").hidden = !unsaved;
  byId("dismiss").hidden = unsaved > 0;
}

/** Show the events again, and choose the one at `time`. */
function refresh(time) {
  applyEdits();
  tell("events");
  const event = eventNear(state.events, state.player.name, time);
  if (event) choose(event);
  else goTo(time);
}

function edit(peak, label) {
  const id = Math.max(Date.now(), ...data.appliedEdits.map((n) => n + 1), ...edits.map(({ id }) => id + 1));
  edits.push({ id, player: state.player.name, peak, label });
  storeEdits();
  refresh(peak);
}

function undo() {
  const { player, peak } = edits.pop();
  state.player = data.players.find(({ name }) => name === player) ?? state.player;
  storeEdits();
  refresh(peak);
}

function saveEdits() {
  const saved = { mmtennis_corrections: data.id, edits: edits.map(({ saved, ...rest }) => rest) };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(saved, null, 1)], { type: "application/json" }));
  link.download = `${data.stem}.corrections.json`;
  link.click();
  for (const entry of edits) entry.saved = true;
  storeEdits();
  showEdits();
}

/** Show `event`, or with null the time that is given. */
function choose(event, time = momentOf(event)) {
  const player = event && data.players.find(({ name }) => name === event.player);
  if (player && player !== state.player) {
    state.player = player;
    tell("events");
  }
  Object.assign(state, { chosen: event, time });
  tell("chosen");
}

/** Go to `time`, and choose the event that is under way then. */
function goTo(time) {
  time = clamp(time, 0, data.duration);
  const events = eventsOf(state.player);
  const linked = events.find((event) => Math.abs(momentOf(event) - time) < 0.006); // contact may be far from the peak
  choose(linked ?? eventNear(events, state.player.name, time) ?? null, time);
}
