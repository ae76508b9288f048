// The play button, the scrubber, the speed and the bar of phases.
"use strict";
const PHASE_COLOURS = ["#9db4cf", "#c3a6d8", "#6f4e9c", "#e8590c", "#f3c19b"];

/** The time that an event is shown at first, and lined up by. */
const momentOf = (event) => event.contact ?? event.peak;

/** The title of what `event` is doing at `time`. Moments win over phases, and later phases too. */
function phaseAt(event, time) {
  if (isNumber(event.contact) && Math.abs(time - event.contact) < 0.02) return "Contact";
  const within = data.phases.filter(({ key }) => {
    const [start, end] = event.phases[key] ?? [];
    const slack = start === end ? 0.03 : 0;
    return start - slack <= time && time <= end + slack;
  });
  return within.at(-1)?.title ?? "";
}

/** The time from `from` to `to`. `show` is called with each change. */
class Playback {
  from = 0;
  to = 1;
  time = 0;
  playing = false;

  /** `next` takes the time that has come, and returns the one to show. By default it repeats. */
  constructor(show, next = (time) => (time > this.to ? this.from : time)) {
    Object.assign(this, { show, next });
    byId("play").onclick = () => this.play(!this.playing);
    byId("scrubber").oninput = ({ target }) => {
      const time = mix(this.from, this.to, Number(target.value));
      this.play(false);
      this.seek(time);
    };
  }

  get speed() {
    return Number(byId("speed").value);
  }

  seek(time) {
    this.time = time;
    byId("scrubber").value = (time - this.from) / (this.to - this.from);
    this.show(time);
  }

  /** Let the scrubber cover another time, with the phases of `event`, less `offset`, below it. */
  cover(from, to, event, offset = 0) {
    Object.assign(this, { from, to });
    const bar = emptied("phases");
    const mark = (title, colour, span) => {
      const [left, right] = span.map((time) => 100 * clamp((time - offset - from) / (to - from), 0, 1));
      const piece = add(bar, "i");
      piece.style.cssText = `left: ${left}%; width: ${right - left}%; --colour: ${colour}`;
      piece.title = title;
    };
    data.phases.forEach(({ key, title, sentence }, n) => {
      const colour = PHASE_COLOURS[n % PHASE_COLOURS.length];
      if (event?.phases[key]) mark(`${title}: ${sentence}`, colour, event.phases[key]);
    });
    if (isNumber(event?.contact)) mark("Contact, estimated", "var(--ink)", [event.contact, event.contact]);
  }

  play(playing) {
    cancelAnimationFrame(this.request);
    this.playing = playing;
    byId("play").textContent = playing ? "Pause" : "Play";
    let last;
    const advance = (now) => {
      this.request = requestAnimationFrame(advance);
      const passed = Math.min((now - (last ?? now)) / 1000, 0.25); // a hidden tab does not play on
      last = now;
      this.seek(this.next(this.time + passed * this.speed));
    };
    if (playing) this.request = requestAnimationFrame(advance);
    else this.show(this.time);
  }
}
