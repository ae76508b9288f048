// Unpack what report/packing.py packed, and read poses at any time.
"use strict";
const MISSING = -32768;

/** Resolves to a function from a series and a frame to the value, which is NaN where missing. */
async function unpack({ text, step, middle, frames }) {
  const binary = atob(text);
  const packed = new Uint8Array(binary.length);
  for (let n = 0; n < binary.length; n++) packed[n] = binary.charCodeAt(n);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const levels = new Int16Array(bytes.length / 2);
  for (let n = 0, level = 0; n < levels.length; n++) {
    const folded = bytes[n] | (bytes[n + levels.length] << 8);
    levels[n] = level = (level + ((folded >> 1) ^ -(folded & 1))) & 0xffff;
  }
  return (series, frame) => {
    const level = frame >= 0 && frame < frames ? levels[series * frames + frame] : MISSING;
    return level === MISSING ? NaN : middle + level * step;
  };
}

/** One person over time. Points are [x, y, z] with y up, also in 2D, or null where lost. */
class Poses {
  static async from(packed) {
    return packed && Object.assign(new Poses(), packed, { read: await unpack(packed) });
  }

  point(joint, time) {
    const place = (time - this.start) * this.fps;
    const frame = Math.floor(place);
    const point = [0, 0, 0];
    for (let axis = 0; axis < this.dims; axis++) {
      const series = joint * this.dims + axis;
      const value = mix(this.read(series, frame), this.read(series, frame + 1), place - frame);
      point[axis] = Number.isNaN(value) ? this.read(series, Math.round(place)) : value;
    }
    if (this.dims === 2) point[1] *= -1;
    return Number.isNaN(point[0]) ? null : point;
  }

  at(time) {
    return this.joints.map((_, joint) => this.point(joint, time));
  }

  /** `count` poses, spread evenly from one time to another. */
  sample(from, to, count) {
    return Array.from({ length: count }, (_, n) => this.at(mix(from, to, n / (count - 1))));
  }

  named(pose, name) {
    return pose[this.joints.indexOf(name)] ?? null;
  }
}
