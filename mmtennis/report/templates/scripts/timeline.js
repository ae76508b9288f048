// The curve over time, with the events, the untracked stretches and the playhead.
"use strict";
const GUTTER = 30; // pixels for the scale
const PIXELS_PER_SECOND = 14; // at least, or the timeline shows a part and gets an overview
const TICKS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 14400];
const shownTime = { from: 0, span: data.duration };
const backdrops = new Map(); // each canvas without its playhead, which alone moves during play

function hatching(pen) {
  const tile = Object.assign(document.createElement("canvas"), { width: 8, height: 8 });
  const brush = tile.getContext("2d");
  brush.fillStyle = "#eceef1";
  brush.fillRect(0, 0, 8, 8);
  brush.fillStyle = "#9aa3b0";
  for (let n = 0; n < 8; n++) brush.fillRect(n, 7 - n, 1, 1);
  return pen.createPattern(tile, "repeat");
}

function drawCurve(pen, curve, from, to, x, width, floor) {
  const y = (value) => floor - ((floor - 6) * Math.min(value, curve.top)) / curve.top;
  pen.textAlign = "right";
  for (const value of [0, curve.top / 2, curve.top]) {
    pen.fillStyle = "#556070";
    pen.fillText(value, GUTTER - 6, y(value) + 4);
    pen.fillStyle = "#0002";
    pen.fillRect(GUTTER, y(value), width, 1);
  }
  const stride = Math.max(Math.floor(((to - from) * curve.fps) / width), 1);
  let isDown = false;
  pen.beginPath();
  for (let frame = Math.floor(from * curve.fps); frame <= to * curve.fps; frame += stride) {
    let highest = -1;
    for (let n = frame; n < frame + stride; n++) if (curve.read(0, n) > highest) highest = curve.read(0, n);
    if (highest > -1) pen[isDown ? "lineTo" : "moveTo"](x(frame / curve.fps), y(highest));
    isDown = highest > -1;
  }
  pen.stroke();
}

function drawBackdrop(canvas, from, to, curve) {
  const { clientWidth: width, clientHeight: height } = canvas;
  backdrops.delete(canvas);
  if (width <= GUTTER || !(to > from)) return;
  const size = { width: width * devicePixelRatio, height: height * devicePixelRatio };
  const backdrop = Object.assign(document.createElement("canvas"), size);
  const pen = backdrop.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  const floor = height - 17;
  const x = (time) => GUTTER + clamp((time - from) / (to - from), 0, 1) * (width - GUTTER);
  const band = (start, end) => end >= from && start <= to && pen.fillRect(x(start), 0, Math.max(x(end) - x(start), 1), floor);
  for (const event of eventsOf(state.player)) {
    pen.fillStyle = colourOf(event.label);
    pen.globalAlpha = event === state.chosen ? 0.7 : passes(event) ? 0.3 : 0.07;
    band(event.start, event.end);
  }
  pen.globalAlpha = 1;
  pen.fillStyle = hatching(pen);
  for (const stretch of state.player.untracked) band(...stretch);
  pen.strokeStyle = "#1d2530";
  if (curve) drawCurve(pen, curve, from, to, x, width - GUTTER, floor);
  pen.fillStyle = "#556070";
  pen.textAlign = "left";
  const tick = TICKS.find((seconds) => (seconds * (width - GUTTER)) / (to - from) > 55) ?? 86400;
  for (let time = Math.ceil(from / tick) * tick; time < to && x(time) < width - 34; time += tick) {
    pen.fillRect(x(time), floor, 1, 6);
    pen.fillText(clock(time, 0), x(time) + 3, height - 3);
  }
  Object.assign(canvas, size);
  backdrops.set(canvas, { backdrop, x, floor });
}

function drawPlayheads() {
  for (const [canvas, { backdrop, x, floor }] of backdrops) {
    const pen = canvas.getContext("2d");
    pen.resetTransform();
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(backdrop, 0, 0);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.fillStyle = "#c2185b";
    pen.fillRect(x(state.time) - 1, 0, 2, floor + 4);
    if (canvas.id !== "overview") continue;
    const [left, right] = [x(shownTime.from), x(shownTime.from + shownTime.span)];
    pen.lineWidth = 2;
    pen.strokeRect(left - 1, 1, right - left + 1, floor - 1);
  }
  byId("timeline").ariaValueNow = state.time;
  byId("timeline").ariaValueText = clock(state.time, 1);
}

const isInView = (time) => shownTime.from <= time && time <= shownTime.from + shownTime.span;

/** The part that is shown moves only when the playhead has left it, so what was clicked stays put. */
function drawTimelines() {
  const room = Math.max((byId("timeline").clientWidth - GUTTER) / PIXELS_PER_SECOND, 10);
  shownTime.span = Math.min(room, data.duration);
  if (!isInView(state.time)) shownTime.from = state.time - shownTime.span / 2;
  shownTime.from = clamp(shownTime.from, 0, data.duration - shownTime.span);
  byId("overview").hidden = shownTime.span === data.duration;
  drawBackdrop(byId("overview"), 0, data.duration, null);
  drawBackdrop(byId("timeline"), shownTime.from, shownTime.from + shownTime.span, state.player.curve);
  drawPlayheads();
}

function describeCurve() {
  const { curve, untracked } = state.player;
  byId("curve-title").textContent = curve ? `${curve.title}, ${curve.unit}` : "Timeline";
  const key = emptied("curve-key");
  if (untracked.length) swatch(key, "repeating-linear-gradient(135deg, #eceef1 0 2px, #9aa3b0 2px 3px)", "not tracked");
}

async function readCurve(curve) {
  const read = await unpack(curve);
  let highest = 1;
  for (let frame = 0; frame < curve.frames; frame++) if (read(0, frame) > highest) highest = read(0, frame);
  return { ...curve, read, top: 2 * Math.ceil(highest / 2) };
}

/** Choose the event before or after the playhead, among those that the filter lets through. */
function step(direction) {
  const events = state.events.filter((event) => event.player === state.player.name && passes(event));
  const now = state.chosen?.peak ?? state.time;
  const event = direction > 0 ? events.find(({ peak }) => peak > now) : events.findLast(({ peak }) => peak < now);
  if (event) choose(event);
}

function setUpTimeline() {
  const [overview, timeline] = [byId("overview"), byId("timeline")];
  const shareAt = (event) => (event.offsetX - GUTTER) / (event.target.clientWidth - GUTTER);
  const timeAt = (event) => shownTime.from + clamp(shareAt(event), 0, 1) * shownTime.span;
  overview.onclick = (event) => {
    const time = clamp(shareAt(event), 0, 1) * data.duration;
    const nearest = least(eventsOf(state.player), ({ peak }) => Math.abs(peak - time));
    if (nearest && Math.abs(nearest.peak - time) < shownTime.span / 2) choose(nearest);
    else goTo(time);
  };
  let pressedAt = null;
  timeline.onpointerdown = (event) => (pressedAt = event.offsetX);
  timeline.onpointermove = (event) => {
    if (!event.buttons || Math.abs(event.offsetX - pressedAt) < 5) return;
    pressedAt = Infinity; // a drag, and no click
    goTo(timeAt(event));
  };
  timeline.onclick = (event) => {
    if (pressedAt === Infinity) return;
    const time = timeAt(event);
    const under = eventsOf(state.player).filter(({ start, end }) => start - 0.1 <= time && time <= end + 0.1);
    if (under.length) choose(least(under, ({ peak }) => Math.abs(peak - time)));
    else goTo(time);
  };
  const move = (direction) => (event) => (event.shiftKey ? goTo(state.time + direction / 10) : step(direction));
  onKeys(timeline, {
    ArrowLeft: move(-1),
    ArrowRight: move(1),
    PageUp: () => goTo(state.time - shownTime.span),
    PageDown: () => goTo(state.time + shownTime.span),
    Home: () => goTo(0),
    End: () => goTo(data.duration),
    " ": () => byId("play").click(),
  });
  on("events", describeCurve);
  on("chosen", drawTimelines);
  on("time", () => (isInView(state.time) ? drawPlayheads() : drawTimelines()));
}
