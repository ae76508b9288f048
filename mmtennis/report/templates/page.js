"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const unpack = (text) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
const speed = unpack(data.speed);
const PALETTE = ["#0072b2", "#d55e00", "#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#6f4e9c", "#8c6d31"];
const HEAT = [[255, 255, 204], [253, 141, 60], [189, 0, 38]];
const CONTRAST = 4; // joints differ most near the top of the scale
const SPAN = 60; // seconds that the timeline shows; a longer recording gets an overview too
const state = { index: 0, phase: 0, turn: 0.5, playing: false, points: null, importance: null };

const colourOf = (label) => PALETTE[data.labels.indexOf(label) % PALETTE.length] ?? "#8a94a3";
const words = (name) => name.replaceAll("_", " ");
const percent = (share) => `${Math.round(100 * share)}%`;
const mix = (a, b, share) => a + (b - a) * share;

function clock(seconds, digits) {
  const rounded = Number(seconds.toFixed(digits));
  const rest = (rounded % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0");
  return `${Math.floor(rounded / 60)}:${rest}`;
}

function heat(value) {
  const step = value < 0.5 ? 0 : 1;
  return `rgb(${HEAT[step].map((low, n) => mix(low, HEAT[step + 1][n], 2 * value - step))})`;
}

function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

function surface(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen, width, height };
}

function drawTimeline(canvas, from, to) {
  const { pen, width, height } = surface(canvas);
  const floor = height - 16;
  const x = (time) => ((time - from) / (to - from)) * width;
  data.strokes.forEach((stroke, index) => {
    pen.fillStyle = colourOf(stroke.label);
    pen.globalAlpha = index === state.index ? 0.85 : 0.28;
    pen.fillRect(x(stroke.start), 0, Math.max(x(stroke.end) - x(stroke.start), 1), floor);
  });
  pen.globalAlpha = 1;
  pen.strokeStyle = pen.fillStyle = "#1d2530";
  const step = Math.max(Math.floor(((to - from) * data.rate) / width), 1);
  pen.beginPath();
  for (let n = Math.floor(from * data.rate); n < Math.min(to * data.rate, speed.length); n += step) {
    pen.lineTo(x(n / data.rate), floor * (1 - Math.max(...speed.subarray(n, n + step)) / 270));
  }
  pen.stroke();
  pen.font = "11px system-ui, sans-serif";
  const tick = [1, 2, 5, 10, 30, 60, 300, 600, 1800, 3600].find((t) => x(from + t) > 55) ?? 14400;
  for (let time = Math.ceil(from / tick) * tick; x(time) < width - 30; time += tick) {
    pen.fillRect(x(time), floor, 1, 6);
    pen.fillText(clock(time, 0), x(time) + 3, height - 3);
  }
  canvas.onclick = (event) => {
    const time = mix(from, to, event.offsetX / width);
    const gaps = data.strokes.map((stroke) => Math.abs(stroke.peak - time));
    if (gaps.length) choose(gaps.reduce((best, gap, n) => (gap < gaps[best] ? n : best), 0));
  };
}

function drawTimelines() {
  const span = data.strokes.length ? Math.min(SPAN, data.duration) : data.duration;
  const centre = data.strokes[state.index]?.peak ?? 0;
  const from = Math.min(Math.max(centre - span / 2, 0), data.duration - span);
  byId("overview").hidden = span === data.duration;
  if (span < data.duration) drawTimeline(byId("overview"), 0, data.duration);
  drawTimeline(byId("timeline"), from, from + span);
}

function drawPlayer() {
  const { pen, width, height } = surface(byId("player"));
  const { times, reach } = data.strokes[state.index];
  const position = state.phase * (times.length - 1);
  const frame = Math.min(Math.floor(position), times.length - 2);
  const read = (values, size, n) =>
    mix(values[frame * size + n], values[(frame + 1) * size + n], position - frame);
  const count = data.joints.length;
  const scale = height * 0.58 * Math.min(reach, 1);
  const joints = data.joints.map((_, joint) => {
    const [x, y, z] = [0, 1, 2].map(
      (axis) => read(state.points, count * data.dims, joint * data.dims + axis) / 127.5 - 1,
    );
    const across = data.dims === 2 ? x : -x * Math.cos(state.turn) - z * Math.sin(state.turn);
    return [width / 2 + across * scale, height * 0.42 + (data.dims === 2 ? y : -y) * scale];
  });
  pen.strokeStyle = "#556070";
  pen.lineWidth = 3;
  for (const [child, parent] of data.bones) {
    pen.moveTo(...joints[child]);
    pen.lineTo(...joints[parent]);
  }
  pen.stroke();
  pen.lineWidth = 1;
  joints.forEach((joint, n) => {
    const importance = (read(state.importance, count, n) / 255) ** CONTRAST;
    pen.beginPath();
    pen.arc(...joint, 4 + 3 * importance, 0, 2 * Math.PI);
    pen.fillStyle = heat(importance);
    pen.fill();
    pen.stroke();
  });
  byId("scrubber").value = state.phase;
  byId("clock").textContent = clock(read(times, 1, 0), 2);
}

function choose(index) {
  const stroke = data.strokes[index];
  if (!stroke) return;
  const rows = byId("rows").children;
  rows[state.index].classList.remove("chosen");
  rows[index].classList.add("chosen");
  const scroller = byId("scroller");
  const below = rows[index].offsetTop - scroller.scrollTop;
  if (below < 30 || below > scroller.clientHeight - 30) scroller.scrollTop += below - 120;
  const phase = stroke.times.findIndex((time) => time >= stroke.peak - 0.01) / (stroke.times.length - 1);
  Object.assign(state, { index, phase: Math.max(phase, 0) });
  Object.assign(state, { points: unpack(stroke.points), importance: unpack(stroke.importance) });
  byId("title").textContent = `Stroke ${index + 1}: ${words(stroke.label)}, ${stroke.hand} hand`;
  byId("scores").replaceChildren();
  for (const [label, score] of stroke.scores) {
    const row = add(byId("scores"), "div");
    row.style.cssText = `--colour: ${colourOf(label)}; --share: ${100 * score}%`;
    add(row, "span", words(label));
    add(row, "span", percent(score));
  }
  const totals = data.joints.map((name) => ({ name, total: 0 }));
  state.importance.forEach((value, n) => (totals[n % totals.length].total += value));
  const top = totals.sort((a, b) => b.total - a.total).slice(0, 3);
  byId("joints").textContent = `Decided most by: ${top.map(({ name }) => words(name)).join(", ")}.`;
  draw();
}

function draw() {
  drawTimelines();
  if (data.strokes.length) drawPlayer();
}

function play(playing) {
  cancelAnimationFrame(state.request);
  state.playing = playing;
  byId("play").textContent = playing ? "Pause" : "Play";
  let last;
  const advance = (now) => {
    const { times } = data.strokes[state.index];
    state.phase = (state.phase + (now - (last ?? now)) / 1500 / (times.at(-1) - times[0])) % 1;
    last = now;
    drawPlayer();
    state.request = requestAnimationFrame(advance);
  };
  if (playing) state.request = requestAnimationFrame(advance);
}

function setUpPlayer() {
  data.strokes.forEach((stroke, index) => {
    const row = add(byId("rows"), "tr");
    row.style.setProperty("--colour", colourOf(stroke.label));
    row.onclick = () => choose(index);
    const wrist = stroke.wrist_speed?.toFixed(1) ?? "";
    for (const text of [clock(stroke.peak, 1), words(stroke.label), percent(stroke.confidence), wrist]) {
      add(row, "td", text);
    }
  });
  byId("previous").onclick = () => choose(state.index - 1);
  byId("next").onclick = () => choose(state.index + 1);
  byId("play").onclick = () => play(!state.playing);
  byId("scrubber").oninput = (event) => {
    play(false);
    state.phase = Number(event.target.value);
    drawPlayer();
  };
  byId("player").onpointermove = (event) => {
    if (!event.buttons) return;
    state.turn += event.movementX / 80;
    drawPlayer();
  };
  choose(0);
}

data.labels.forEach((label, n) => byId("counts").children[n].style.setProperty("--colour", colourOf(label)));
addEventListener("resize", draw);
if (data.strokes.length) setUpPlayer();
else draw();
