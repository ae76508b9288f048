// A measure's typical value and spread, in words and as a strip beside other athletes' range.
"use strict";
const MOST_DOTS = 120;
const STRIP_MEANING = `Each dot is a ${data.noun}. The typical value is the median, and the spread holds the middle half.`;

function spreadOf(values) {
  const sorted = ascending(values);
  const [low, typical, high] = [0.25, 0.5, 0.75].map((share) => quantile(sorted, share));
  return sorted.length ? { low, typical, high, count: sorted.length, values: sorted } : null;
}

const referenceOf = (label, index) => data.reference?.ranges[data.labels.indexOf(label)]?.[index] ?? null;

function addSpread(parent, spread, measure) {
  const cell = add(parent, "div");
  add(cell, "b", spread ? amount(spread.typical, measure) : "–");
  if (spread) add(cell, "p", spread.count < data.fewest ? `only ${spread.count}` : between(spread, measure), "small");
  return cell;
}

function addMeasureRow(parent, measure) {
  const row = add(parent, "div", "", "measure");
  const about = add(row, "div");
  add(about, "b", measure.title);
  add(about, "p", measure.sentence, "small");
  return row;
}

/** A lane for each of `lanes` ({spread, colour}), over the `reference` range. Returns x(value). */
function addStrip(parent, measure, lanes, reference) {
  const ends = lanes.flatMap(({ spread }) => (spread ? [spread.values[0], spread.values.at(-1)] : []));
  if (reference) ends.push(reference.low, reference.high);
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const share = (value) => (high > low ? (100 * (value - low)) / (high - low) : 50);
  const x = (value) => `${share(value)}%`;
  const span = (range) => ({ x: x(range.low), width: `${share(range.high) - share(range.low)}%` });
  const height = 20 * lanes.length + 2;
  const svg = shape(add(parent, "div"), "svg", { class: "strip", height: height + 13, "aria-hidden": true });
  if (reference) shape(svg, "rect", { ...span(reference), height, rx: 3, fill: "var(--others)" });
  lanes.forEach(({ spread, colour }, lane) => {
    const y = 11 + 20 * lane;
    shape(svg, "line", { x1: 0, x2: "100%", y1: y, y2: y, stroke: "#b8c0cb" });
    if (!spread) return;
    shape(svg, "rect", { ...span(spread), y: y - 6, height: 12, rx: 2, fill: colour, opacity: 0.3 });
    const stride = Math.ceil(spread.count / MOST_DOTS);
    for (const value of spread.values.filter((_, n) => n % stride === 0 || n === spread.count - 1)) {
      shape(svg, "circle", { cx: x(value), cy: y, r: 2.6, fill: colour, opacity: 0.6 });
    }
    const at = x(spread.typical);
    shape(svg, "line", { x1: at, x2: at, y1: y - 8, y2: y + 8, stroke: "var(--ink)", "stroke-width": 2 });
  });
  for (const [value, anchor] of high > low ? [[low, "start"], [high, "end"]] : []) {
    const place = { x: x(value), y: height + 11, "text-anchor": anchor, fill: "var(--soft)" };
    shape(svg, "text", place, figures(value, measure));
  }
  return { svg, x };
}

/** Say what a chart shows. `lanes` are [colour, title] pairs. */
function addKey(parent, lanes, meaning, hasReference) {
  const key = add(parent, "div", "", "key small");
  for (const [colour, title] of lanes) swatch(key, colour, title);
  if (hasReference) swatch(key, "var(--others)", `${data.reference.title}, from the lowest player's typical value to the highest's`);
  add(parent, "p", hasReference ? `${meaning} The range is no target. ${data.reference.credit}` : meaning, "small");
}

const valuesOf = (events, index) => events.map((event) => event.values[index]).filter(isNumber);

/** For the measures that none of `events` has, why: a sentence for each reason that is not `evident`. */
function whyEmpty(events, { indices = [...data.measures.keys()], evident = ["inapplicable"] } = {}) {
  const titles = new Map();
  for (const index of indices) {
    const values = events.map((event) => event.values[index]);
    const code = values.find((value) => value && value !== "inapplicable") ?? values.find(Boolean);
    if (!values.length || values.some(isNumber) || evident.includes(code)) continue;
    const reason = data.reasons[code] ?? "It was not measured. Analyze the recording again.";
    titles.set(reason, [...(titles.get(reason) ?? []), data.measures[index].title]);
  }
  return [...titles].map(([reason, names]) => `Not given: ${names.join(", ").toLowerCase()}. ${reason}`);
}
