// Start a recording's page: its heading, its players, and the link to what is shown.
"use strict";
const MOST_STRETCHES = 12;

function summaryOf(player) {
  const parts = [
    data.players.length === 1 && player.isNamed && player.title,
    data.date,
    `${several(eventsOf(player).length, data.noun)} in ${clock(data.duration, 0)}`,
    `${data.sideTitle} ${player.side ?? "unknown"}`,
    `tracked ${Math.min(Math.round(100 * player.tracked), player.untracked.length ? 99 : 100)}% of the time`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function showPlayer(player) {
  state.player = player;
  tell("events");
  const nearest = least(eventsOf(player), ({ peak }) => Math.abs(peak - state.time));
  choose(nearest ?? null, nearest ? momentOf(nearest) : state.time);
}

function showHeading() {
  const { player } = state;
  byId("summary").textContent = summaryOf(player);
  const title = (other) => `${other.title} (${eventsOf(other).length})`;
  tabs("players", data.players.length > 1 ? data.players : [], player, title, showPlayer);
  const stretches = player.untracked.map(([start, end]) => `${clock(start, 1)}–${clock(end, 1)}`);
  const more = stretches.length > MOST_STRETCHES ? ` and ${stretches.length - MOST_STRETCHES} more` : "";
  byId("lost").textContent = stretches.length ? `Not tracked, so no ${data.noun} is seen: ${stretches.slice(0, MOST_STRETCHES).join(", ")}${more}.` : "";
}

// A link gives a time, which outlasts corrections and reruns. "#stroke=12" gives a number.
let linkTimer;

function showLink() {
  const fields = { t: (state.chosen ? momentOf(state.chosen) : state.time).toFixed(2) };
  if (data.players.length > 1) fields.player = state.player.name;
  const link = (byId("title").href = `#${new URLSearchParams(fields)}`);
  clearTimeout(linkTimer); // browsers refuse more than a few changes of address a second
  linkTimer = setTimeout(() => history.replaceState(null, "", link), 150);
}

function followLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const numbered = state.events.find(({ number }) => number === Number(fields.get(data.noun)));
  const time = Number.parseFloat(fields.get("t"));
  state.player = data.players.find(({ name }) => name === fields.get("player")) ?? state.player;
  tell("events");
  const event = numbered ?? (Number.isNaN(time) ? eventsOf(state.player)[0] : null);
  if (event) choose(event);
  else goTo(time || 0);
}

async function start() {
  for (const player of data.players) {
    player.poses = await Poses.from(player.poses);
    player.curve &&= await readCurve(player.curve);
  }
  state.time = 0;
  on("events", showHeading);
  on("chosen", showLink);
  for (const setUp of [setUpList, setUpTimeline, setUpViewer, setUpDetail, setUpTechnique, setUpPrint]) setUp();
  readEdits();
  applyEdits();
  followLink();
  addEventListener("hashchange", followLink);
  addEventListener("storage", ({ key }) => {
    if (key !== STORE) return;
    readEdits(); // the same page in another tab has made one
    refresh(state.chosen?.peak ?? state.time);
  });
  addEventListener("resize", () => {
    drawTimelines();
    showTime(state.time);
  });
  document.body.classList.add("ready");
}

start();
