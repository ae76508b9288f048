// Draw a pose as SVG, to one scale across and up, whatever the size of its frame.
"use strict";
const PITCH = 0.17; // radians from above, so that the floor shows
const FIRST_TURN = 0.45; // from the front, towards the side of the swing
const TALLEST = 6.6; // a standing body with some room, in mean bone lengths
const TRAIL = 0.25; // seconds
const BODY = "#39475a";
const FAR_SIDE = "#8a97a8";

/** The way that the hips and shoulders face in `sample`, on average, in radians about the y axis. */
function heading(poses, sample) {
  let [x, z] = [0, 0];
  for (const pose of sample) {
    for (const part of ["hip", "shoulder"]) {
      const [left, right] = ["left", "right"].map((side) => poses.named(pose, `${side}_${part}`));
      if (left && right) [x, z] = [x + right[2] - left[2], z + left[0] - right[0]];
    }
  }
  return Math.atan2(x, z);
}

/**
 * Where to look at an event from. Its front is where the hand travels at contact, which lines up
 * two players better than how they stand. `flank` is 1 to turn towards the right, and -1 for left.
 */
function outlook(poses, from, to, event, bone) {
  const usual = { heading: heading(poses, poses.sample(from - 1, to + 1, 41)), flank: event?.side === "left" ? -1 : 1 };
  const wrist = poses.joints.indexOf(`${event?.side}_wrist`);
  if (wrist < 0 || poses.dims === 2) return usual;
  const [before, at, after] = [-0.08, 0, 0.04].map((offset) => poses.point(wrist, momentOf(event) + offset));
  if (!before || !at || !after) return usual;
  const [x, z] = [after[0] - before[0], after[2] - before[2]];
  if (Math.hypot(x, z) < 0.5 * bone) return usual;
  const body = whereabouts(poses, momentOf(event));
  const toTheRight = ((at[2] - body[2]) * x - (at[0] - body[0]) * z) / Math.hypot(x, z);
  return { heading: Math.atan2(x, z), flank: toTheRight * usual.flank < -0.8 * bone ? -usual.flank : usual.flank };
}

/** The height of the lowest joint in `sample`, leaving out the half of it that may be a jump. */
function groundUnder(sample) {
  const lowest = sample.map((pose) => Math.min(...pose.filter(Boolean).map((point) => point[1])));
  const sorted = ascending(lowest.filter(Number.isFinite));
  return mean(sorted.slice(0, Math.ceil(sorted.length / 2)));
}

/** What stays fixed while the time from `from` to `to` plays: the size, the floor and the outlook. */
function sceneOf(poses, from, to, event) {
  const sample = poses.sample(from, to, 41);
  const lengths = sample.flatMap((pose) =>
    poses.bones
      .filter(([a, b]) => pose[a] && pose[b])
      .map(([a, b]) => Math.hypot(...pose[a].map((value, axis) => value - pose[b][axis]))),
  );
  if (!lengths.length) return null;
  const bone = mean(lengths) || 1;
  const heights = sample.map((pose) => pose.filter(Boolean).map((point) => point[1])).filter((ys) => ys.length);
  const ground = groundUnder(sample);
  const tops = heights.map((ys) => Math.max(...ys) - (poses.dims === 3 ? ground : Math.min(...ys)));
  const height = Math.max(Math.max(...tops) + 0.9 * bone, TALLEST * bone);
  // In a picture, the ground rises as the player walks away.
  const floorAt = (time) => (poses.dims === 3 ? ground : groundUnder(poses.sample(time - 0.5, time + 0.5, 21))) - 0.2 * bone;
  const hasFeet = !poses.joints.includes("left_ankle") ||
    sample.some((pose) => poses.named(pose, "left_ankle") || poses.named(pose, "right_ankle"));
  return { bone, floorAt, height, hasFeet, ...outlook(poses, from, to, event, bone) };
}

/** Where the body is around `time`. A camera that looks there follows a run, but not a swing. */
function whereabouts(poses, time) {
  const points = poses.sample(time - 0.6, time + 0.6, 25).flat().filter(Boolean);
  return points.length ? [0, 1, 2].map((axis) => mean(points.map((point) => point[axis]))) : null;
}

function line(svg, a, b, stroke, width) {
  return shape(svg, "line", { x1: a[0], y1: a[1], x2: b[0], y2: b[1], stroke, "stroke-width": width });
}

/** Draw the body at `time`. `project` takes a point to [across, down, nearness], as `unit` a bone. */
function drawBody(svg, poses, time, project, unit, { side, overVideo = false }) {
  const pose = poses.at(time).map((point) => point && project(point));
  const named = (name) => poses.named(pose, name);
  const isArm = (joint) => [`${side}_elbow`, `${side}_wrist`].includes(poses.joints[joint]);
  const [ink, width] = overVideo ? ["#2ee6ff", Math.max(0.07 * unit, 1.5)] : [BODY, 0.2 * unit];
  const parts = []; // [nearness, draw], so that nearer ones cover the others

  const trunk = ["left_shoulder", "right_shoulder", "right_hip", "left_hip"].map(named);
  const hasTrunk = trunk.every(Boolean);
  if (hasTrunk) {
    const outline = { points: trunk.map(([x, y]) => [x, y]), stroke: ink, "stroke-width": 0.8 * width };
    const draw = () => shape(svg, "polygon", { ...outline, class: "trunk", fill: overVideo ? "none" : "#c5cfdb" });
    parts.push([mean(trunk.map((point) => point[2])), draw]);
  }
  const middle = mean(pose.filter(Boolean).map((point) => point[2]));
  for (const [child, parent] of poses.bones) {
    const name = poses.joints[child];
    const [a, b] = [pose[child], name === "racket" ? named(`${side}_wrist`) : pose[parent]];
    if (!a || !b || (hasTrunk && /^(neck|torso|\w+_(shoulder|hip))$/.test(name))) continue;
    const nearness = (a[2] + b[2]) / 2;
    const colour = isArm(child) ? "var(--arm)" : /^(left|right)_/.test(name) && nearness < middle - 0.25 * unit ? FAR_SIDE : ink;
    const draw = () => line(svg, a, b, colour, name === "racket" ? width / 2 : width).classList.add(isArm(child) ? "arm" : "bone");
    parts.push([nearness, draw]);
  }
  const ring = (point, r, attributes) =>
    point && parts.push([point[2] + 0.3 * unit, () => shape(svg, "circle", { cx: point[0], cy: point[1], r, ...attributes })]);
  if (!overVideo) ring(named("head") ?? named("nose"), 0.33 * unit, { fill: ink, class: "head" });
  ring(named("racket"), 0.36 * unit, { fill: "#fdeee4", stroke: "var(--arm)", "stroke-width": width / 3 });
  ring(named(`${side}_wrist`), 0.75 * width, { fill: "var(--arm)", class: "hand" });
  for (const [, draw] of parts.sort((a, b) => a[0] - b[0])) draw();

  const wrist = poses.joints.indexOf(`${side}_wrist`);
  const steps = wrist < 0 ? 0 : 16;
  for (let step = 0; step < steps; step++) {
    const ends = [step, step + 1].map((n) => poses.point(wrist, time - (TRAIL * n) / steps));
    if (!ends.every(Boolean)) continue;
    const piece = line(svg, ...ends.map(project), "var(--arm)", 0.45 * width);
    piece.style.cssText = `opacity: ${0.55 * (1 - step / steps)}; stroke-linecap: butt`;
  }
}

function drawFloor(svg, poses, scene, [centre, level], project) {
  const floor = shape(svg, "g", { class: "floor" });
  if (poses.dims === 2) {
    const [, y] = project([0, level + 0.4 * scene.bone, 0]);
    shape(floor, "rect", { x: -500, y, width: 1000, height: 100, fill: "#e3e9ef" });
    return;
  }
  const [tile, reach] = [1.6 * scene.bone, 3];
  const [x, z] = [centre[0], centre[2]].map((value) => Math.round(value / tile));
  for (let i = x - reach; i < x + reach; i++) {
    for (let k = z - reach; k < z + reach; k++) {
      const corners = [[i, k], [i + 1, k], [i + 1, k + 1], [i, k + 1]];
      const distance = Math.hypot(i + 0.5 - centre[0] / tile, k + 0.5 - centre[2] / tile);
      shape(floor, "polygon", {
        points: corners.map(([a, b]) => project([a * tile, level, b * tile]).slice(0, 2)),
        fill: (i + k) % 2 ? "#cfd8e2" : "#e3e9ef",
        opacity: clamp(2.9 - distance, 0, 1),
      });
    }
  }
}

/** Draw the figure over its floor. `view` has the `side` to mark, the `turn`, and whether to `mirror`. */
function drawFigure(svg, poses, scene, time, view) {
  svg.replaceChildren();
  svg.setAttribute("viewBox", "-42 0 84 100");
  const centre = poses && scene && whereabouts(poses, time);
  if (!centre || !poses.at(time).some(Boolean)) {
    const cause = poses ? "Not tracked here" : "No poses are stored";
    shape(svg, "text", { y: 50, "text-anchor": "middle", "font-size": 5, fill: "#556070" }, cause);
    return;
  }
  const [isFlat, flip] = [poses.dims === 2, view.mirror ? -1 : 1];
  const [yaw, pitch] = isFlat ? [0, 0] : [scene.heading - scene.flank * view.turn, PITCH];
  const [scale, level] = [88 / scene.height, scene.floorAt(time)];
  const project = (point) => {
    const [x, y, z] = [point[0] - centre[0], point[1] - level, point[2] - centre[2]];
    const [across, near] = [x * Math.cos(yaw) - z * Math.sin(yaw), x * Math.sin(yaw) + z * Math.cos(yaw)];
    return [flip * across * scale, 89 - (y * Math.cos(pitch) - near * Math.sin(pitch)) * scale, near * scale];
  };
  if (scene.hasFeet) drawFloor(svg, poses, scene, [centre, level], project);
  drawBody(svg, poses, time, project, scene.bone * scale, view);
}

const VIEWS = [["Front", 0], ["Side", Math.PI / 2], ["Back", Math.PI]];

/** Let a drag or the arrow keys change `view.turn`. `sense` gives -1 where that turns the other way. */
function makeTurnable(svg, view, sense, redraw) {
  const turn = (angle) => {
    view.turn += angle * sense();
    redraw();
  };
  let last = 0;
  svg.onpointerdown = (event) => {
    last = event.clientX;
    svg.setPointerCapture(event.pointerId);
  };
  svg.onpointermove = (event) => {
    if (svg.hasPointerCapture(event.pointerId)) turn((event.clientX - last) / 80);
    last = event.clientX;
  };
  onKeys(svg, { ArrowLeft: () => turn(-Math.PI / 12), ArrowRight: () => turn(Math.PI / 12) });
}
