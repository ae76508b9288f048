// The page on paper: for each player a sheet to take home, and then every event.
"use strict";
const ROOMY = 2; // types of event, up to which the first sheet has room for sentences and others' ranges

function addKeyPoses(card, player, event) {
  const scene = player.poses && sceneOf(player.poses, ...clipOf(event), event);
  if (!scene) return;
  const moment = momentOf(event);
  const turns = Object.values(event.phases).flat();
  const before = Math.max(...turns.filter((time) => time < moment - 0.1), moment - 0.6);
  const after = Math.min(...turns.filter((time) => time > moment + 0.1), moment + 0.5);
  const strip = add(card, "div", "", "poses small");
  for (const time of [before, moment, after].map((time) => clamp(time, 0, data.duration))) {
    const cell = add(strip, "div");
    drawFigure(shape(cell, "svg", { class: "figure" }), player.poses, scene, time, { side: event.side, turn: FIRST_TURN });
    const offset = `${Math.abs(time - moment).toFixed(1)} s ${time < moment ? "before" : "after"}`;
    cell.append(time !== moment ? offset : isNumber(event.contact) ? "contact" : "peak");
  }
}

function addSummaryTable(sheet, events, types) {
  const table = add(sheet, "table", "", "summary");
  const titles = add(add(table, "thead"), "tr");
  for (const title of ["", ...types.map((label) => capital(words(label)))]) add(titles, "th", title);
  const isRoomy = types.length <= ROOMY;
  let hasReference = false;
  data.measures.forEach((measure, index) => {
    if (!valuesOf(events, index).length) return;
    const row = add(table, "tr");
    const about = add(row, "td", "", "text");
    add(about, "b", `${measure.title}, ${measure.unit}`);
    if (isRoomy) add(about, "p", measure.sentence, "small");
    for (const label of types) {
      const [spread, others] = [spreadOf(valuesOf(ofType(events, label), index)), referenceOf(label, index)];
      const cell = add(row, "td");
      add(cell, "b", spread ? figures(spread.typical, measure) : "–");
      if (spread?.count >= data.fewest) add(cell, isRoomy ? "span" : "p", ` (${between(spread, measure)})`, "small");
      if (!(isRoomy && spread && others)) continue;
      add(cell, "p", `[${between(others, measure)}]`, "small");
      hasReference = true;
    }
  });
  const others = hasReference ? ` In square brackets, the range of ${data.reference.title}, which is no target. ${data.reference.credit}` : "";
  add(sheet, "p", `In bold, the typical value; in round brackets, where the middle half of the ${data.noun}s lie.${others}`, "small");
}

function addHomeSheet(paper, player, events) {
  const sheet = add(paper, "div");
  add(sheet, "h1", data.players.length > 1 ? `${player.title} in ${data.title}` : data.title);
  add(sheet, "p", summaryOf(player));
  const types = typesIn(events);
  if (!types.length) return;
  add(sheet, "h2", `Your typical ${data.noun}s`);
  const cards = add(sheet, "div", "", "cards");
  cards.style.cssText = `--across: ${Math.min(types.length, 3)}; --height: ${[55, 34, 24][types.length - 1] ?? 24}mm`;
  for (const label of types) {
    const card = add(cards, "div", "", "card");
    const alike = ofType(events, label);
    const typical = least(alike, (event) => (event.measuredAs ? Infinity : event.oddness));
    card.style.setProperty("--colour", colourOf(label));
    add(card, "b", `${alike.length} ${words(label)}`);
    add(card, "span", ` No. ${typical.number} shown`, "small");
    addKeyPoses(card, player, typical);
  }
  if (data.measures.some((_, index) => valuesOf(events, index).length)) addSummaryTable(sheet, events, types);
  for (const sentence of whyEmpty(events)) add(sheet, "p", sentence, "small");
}

function addEveryEvent(paper, player, events) {
  const sheet = add(paper, "div");
  add(sheet, "h2", `Every ${data.noun}${data.players.length > 1 ? ` of ${player.title}` : ""} in ${data.title}`);
  const measured = [...data.measures.entries()].filter(([index]) => valuesOf(events, index).length);
  const table = add(sheet, "table", "", "every");
  const titles = add(add(table, "thead"), "tr");
  for (const title of ["No.", "Time", "Type", "Sure"]) add(titles, "th", title, title === "Type" ? "text" : "");
  for (const [, { title, unit }] of measured) add(add(titles, "th"), "span", `${title}, ${unit}`);
  const [body, columns] = [add(table, "tbody"), listColumns().slice(0, 4)];
  for (const event of events) {
    const row = add(body, "tr");
    for (const [title, , text] of columns) add(row, "td", text(event), title === "Type" ? "text" : "");
    for (const [index, measure] of measured) add(row, "td", isNumber(event.values[index]) ? figures(event.values[index], measure) : "–");
  }
  for (const [, { title, sentence }] of measured) add(sheet, "p", `${title}: ${sentence}`, "small");
}

function setUpPrint() {
  byId("print").onclick = () => print();
  const lay = () => {
    const paper = emptied("paper");
    for (const player of data.players) addHomeSheet(paper, player, eventsOf(player));
    for (const player of data.players) if (eventsOf(player).length) addEveryEvent(paper, player, eventsOf(player));
  };
  addEventListener("beforeprint", lay);
  matchMedia("print").addEventListener("change", ({ matches }) => matches && lay());
}
