// The video under the skeleton. The page works without it.
"use strict";
const film = { element: byId("video"), ready: false };
const videoTime = (time) => data.video.start + data.video.scale * time;

/** Look for the video in each of its places, and call `changed` when it is found or is not. */
function findVideo(changed) {
  const [video, places] = [film.element, [...data.video.places]];
  const settle = (ready) => {
    film.ready = ready;
    byId("no-video").hidden = ready;
    changed();
  };
  video.onerror = () => (places.length ? (video.src = places.shift()) : settle(false));
  video.onloadedmetadata = () => settle(video.videoWidth > 0); // a browser may decode only the sound
  byId("pick-video").onchange = ({ target }) => target.files[0] && (video.src = URL.createObjectURL(target.files[0]));
  video.src = places.shift();
}

/** The recording's time that the video has reached. While it plays, it is the clock. */
const filmedTime = () => (film.element.currentTime - data.video.start) / data.video.scale;

function followWithVideo(time, playing, speed) {
  const video = film.element;
  // The middle of a frame's time, since rounding at its very start may show the one before.
  const halfFrame = playing ? 0 : 0.5 / state.player.poses.fps;
  const wanted = videoTime(time + halfFrame);
  if (Math.abs(video.currentTime - wanted) > (playing ? 0.05 : 0.001)) video.currentTime = wanted;
  video.playbackRate = clamp(speed * data.video.scale, 1 / 16, 16);
  if (!playing) video.pause();
  else if (video.paused) video.play().catch(() => {}); // a pause may come before it has begun
}

/** Lay the video and every player's skeleton over the stage: all of it, or close to the player. */
function drawOverVideo(svg, scene, time, closeUp) {
  const { clientWidth: width, clientHeight: height } = svg.parentElement;
  const frame = data.video;
  const whole = Math.min(width / frame.width, height / frame.height);
  const centre = closeUp && frame.overlay && scene && whereabouts(state.player.poses, time);
  const scale = centre ? Math.max(height / (1.35 * scene.height), whole) : whole;
  const offset = (room, size, wanted) =>
    size * scale <= room ? (room - size * scale) / 2 : clamp(room / 2 - wanted * scale, room - size * scale, 0);
  const left = offset(width, frame.width, centre ? centre[0] : 0);
  const top = offset(height, frame.height, centre ? -(scene.floorAt(time) + scene.height / 2 || centre[1]) : 0);
  film.element.style.cssText = `left: ${left}px; top: ${top}px; width: ${frame.width * scale}px; height: ${frame.height * scale}px; object-fit: fill`;
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  const project = ([x, y]) => [left + x * scale, top - y * scale, 0];
  for (const player of data.players.filter(({ poses }) => poses && frame.overlay)) {
    const layer = shape(svg, "g", { opacity: player === state.player ? 0.9 : 0.45 });
    const unit = player === state.player && scene ? scene.bone * scale : 0;
    drawBody(layer, player.poses, time, project, unit, { side: player.side, overVideo: true });
  }
}
