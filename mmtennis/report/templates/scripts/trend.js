// One measure from session to session: the typical value, and the spread around it.
"use strict";
const CHART = { width: 300, height: 130, left: 36, right: 12, top: 8, bottom: 20 };

/** `points` are {session, spread}, oldest first. They are spaced evenly, since dates often repeat. */
function addTrend(parent, measure, points, colour, reference) {
  const { width, height, left, right, top, bottom } = CHART;
  const ends = [...points.map(({ spread }) => spread), reference].filter(Boolean).flatMap(({ low, high }) => [low, high]);
  const margin = Math.max((Math.max(...ends) - Math.min(...ends)) / 20, 10 ** -measure.decimals);
  const [low, high] = [Math.min(...ends) - margin, Math.max(...ends) + margin];
  const x = (n) => mix(left, width - right, (n + 0.5) / points.length);
  const y = (value) => mix(height - bottom, top, (value - low) / (high - low));

  const card = add(parent, "div");
  add(card, "h3", `${measure.title}, ${measure.unit}`).title = measure.sentence;
  const [first, last] = [points[0], points.at(-1)].map(({ spread }) => amount(spread.typical, measure));
  add(card, "p", points.length > 1 ? `From ${first} to ${last}` : first, "small");
  const svg = shape(card, "svg", { viewBox: `0 0 ${width} ${height}` });
  const band = (range) => ({ y: y(range.high), height: y(range.low) - y(range.high) });
  if (reference) shape(svg, "rect", { x: left, width: width - left - right, ...band(reference), fill: "var(--others)" });
  for (const value of [low + margin, high - margin]) {
    shape(svg, "line", { x1: left, x2: width - right, y1: y(value), y2: y(value), stroke: "#0002" });
    shape(svg, "text", { x: left - 5, y: y(value) + 3, "text-anchor": "end", fill: "var(--soft)" }, figures(value, measure));
  }
  shape(svg, "polyline", { points: points.map(({ spread }, n) => [x(n), y(spread.typical)]), fill: "none", stroke: colour });
  const bar = clamp(120 / points.length, 2, 12);
  points.forEach(({ session, spread }, n) => {
    const mark = shape(svg, "a", { href: session.page, tabindex: -1 });
    const about = `${amount(spread.typical, measure)} (${between(spread, measure)}), ${several(spread.count, data.noun)}`;
    shape(mark, "title", {}, `${session.name} ${session.date ?? ""}: ${about}`);
    shape(mark, "rect", { x: x(n) - bar / 2, width: bar, ...band(spread), fill: colour, opacity: 0.35 });
    const fill = spread.count < data.fewest ? "#fff" : colour;
    shape(mark, "circle", { cx: x(n), cy: y(spread.typical), r: clamp(bar / 2, 2, 3.5), fill, stroke: colour });
  });

  const isDated = new Set(points.map(({ session }) => session.date)).size > 1;
  const named = points.length <= 3 ? [...points.keys()] : [0, points.length - 1];
  for (const n of named) {
    const { date, name } = points[n].session;
    const text = (isDated && date) || name.replace(/\.\w+$/, "");
    const place = points.length <= 3 ? [x(n), "middle"] : n ? [width - right, "end"] : [left, "start"];
    const room = Math.floor(44 / named.length);
    const short = text.length > room ? `${text.slice(0, room / 2)}…${text.slice(1 - room / 2)}` : text;
    shape(svg, "text", { x: place[0], y: height - 5, "text-anchor": place[1], fill: "var(--soft)" }, short);
  }
}
