// The chosen event, played as a figure or as the video.
"use strict";
const view = { turn: FIRST_TURN, mode: "Close-up", scene: null };
const playback = new Playback(showTime, nextTime);
const isFilmed = () => film.ready && state.player.poses && view.mode !== "Skeleton";

function showTime(time) {
  const { poses, side, untracked } = state.player;
  state.time = time;
  byId("stage").classList.toggle("filmed", Boolean(isFilmed()));
  if (film.element) film.element.hidden = !isFilmed();
  if (isFilmed()) {
    followWithVideo(playback.playing ? time : frameTime(time), playback.playing, playback.speed);
    drawOverVideo(byId("figure"), view.scene, playback.playing ? time : frameTime(time), view.mode === "Close-up");
  } else {
    film.element?.pause();
    drawFigure(byId("figure"), poses, view.scene, time, { side: state.chosen?.side ?? side, turn: view.turn });
  }
  const isLost = untracked.some(([start, end]) => start <= time && time <= end);
  byId("clock").textContent = clock(time, 2);
  byId("phase").textContent = isLost ? "Not tracked" : state.chosen ? phaseAt(state.chosen, time) : "";
  tell("time");
}

/** The time of the nearest frame, so that a paused skeleton lies on the picture. */
const frameTime = (time) => Math.round(time * state.player.poses.fps) / state.player.poses.fps;

function nextTime(time) {
  if (isFilmed()) time = film.element.ended ? Infinity : Math.max(filmedTime(), playback.from);
  if (time <= playback.to) return time;
  if (byId("loop").checked) return playback.from;
  if (time >= data.duration) {
    playback.play(false);
    goTo(0);
  } else {
    choose(eventsOf(state.player).find(({ peak }) => peak > time && peak < time + 2) ?? null, time);
  }
  return state.time;
}

/** The time to play around an event: all of its phases, and a little more. */
function clipOf(event) {
  const times = [event.start, event.end, event.peak - 0.6, event.peak + 0.4, momentOf(event), ...Object.values(event.phases).flat()];
  return [Math.max(Math.min(...times) - 0.2, 0), Math.min(Math.max(...times) + 0.2, data.duration)];
}

function showViews() {
  const isSolid = state.player.poses?.dims === 3;
  byId("figure").classList.toggle("turnable", isSolid);
  byId("figure").ariaLabel = `The player's skeleton${isSolid ? ". Drag it, or press the arrow keys, to turn it" : ""}`;
  const pick = (change) => {
    Object.assign(view, change);
    showViews();
    showTime(state.time);
  };
  if (film.ready) tabs("views", ["Close-up", "Whole frame", "Skeleton"], view.mode, String, (mode) => pick({ mode }));
  else tabs("views", isSolid ? VIEWS : [], VIEWS.find(([, turn]) => turn === view.turn), ([name]) => name, ([, turn]) => pick({ turn }));
}

function showChosen() {
  const { chosen, player, time } = state;
  const [from, to] = chosen ? clipOf(chosen) : [time - 1.5, time + 1.5].map((t) => clamp(t, 0, data.duration));
  view.scene = player.poses && sceneOf(player.poses, Math.min(from, time), to, chosen);
  playback.cover(Math.min(from, time), Math.max(to, time), chosen);
  const name = !chosen ? "" : isListed(chosen) ? `${capital(data.noun)} ${chosen.number}` : "Deleted";
  byId("title").textContent = chosen ? `${name}: ${words(chosen.label)}` : `No ${data.noun} here`;
  const side = chosen?.side ?? player.side;
  const arm = emptied("arm");
  if (player.poses?.joints.includes(`${side}_wrist`)) swatch(arm, "var(--arm)", `${data.sideTitle} (${side})`);
  playback.seek(time);
}

function setUpViewer() {
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  const redraw = () => {
    showViews();
    showTime(state.time);
  };
  makeTurnable(byId("figure"), view, () => view.scene?.flank ?? 1, redraw);
  onKeys(byId("figure"), { " ": () => byId("play").click() });
  on("events", showViews);
  on("chosen", showChosen);
  if (data.video) findVideo(redraw);
}
