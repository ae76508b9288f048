// Start the overview: the recordings, and one player's trend.
"use strict";
const total = (counts) => counts.reduce((sum, count) => sum + count, 0);
const sessionsOf = (player) => data.sessions.filter((session) => session.player === player);
const players = [...new Set(data.sessions.map(({ player }) => player))];

function showTrend(wanted) {
  const player = players[byId("player").value];
  const sessions = player === undefined ? data.sessions : sessionsOf(player);
  const types = [...data.labels.keys()].filter((type) => sessions.some(({ counts }) => counts[type]));
  const type = wanted ?? least(types, (n) => -total(sessions.map(({ counts }) => counts[n])));
  const title = (n) => `${capital(words(data.labels[n]))} (${total(sessions.map(({ counts }) => counts[n]))})`;
  tabs("types", types, type, title, showTrend);
  const [charts, key, label] = [emptied("charts"), emptied("key"), data.labels[type]];
  let hasReference = false;
  data.measures.forEach((measure, index) => {
    const points = sessions.map((session) => ({ session, spread: session.spreads[type]?.[index] })).filter(({ spread }) => spread);
    if (!points.length) return;
    addTrend(charts, measure, points, colourOf(label), referenceOf(label, index));
    hasReference ||= Boolean(referenceOf(label, index));
  });
  if (!charts.children.length) return add(key, "p", "Nothing is measured in these recordings. Their own pages say why.");
  const meaning = `A dot is one recording's typical value, hollow for fewer than ${data.fewest} ${data.noun}s, and its bar holds the middle half.`;
  addKey(key, [], meaning, hasReference);
}

const COLUMNS = [
  ["Recording", "text", ({ name }) => name],
  ["Player", "text", ({ player }) => player],
  ["Date", "", ({ date }) => date ?? ""],
  ["Length", "wide", ({ duration }) => duration, (seconds) => clock(seconds, 0)],
  ["Tracked", "wide", ({ tracked }) => tracked, (share) => (isNumber(share) ? percent(share) : "")],
  ["Corrected", "wide", ({ corrected }) => corrected, (count) => count || ""],
  [`${capital(data.noun)}s`, "wide", ({ counts }) => total(counts)],
];

function showSessions(column, direction) {
  const key = COLUMNS[column][2];
  const order = (a, b) => (isNumber(a) ? a - b : String(a).localeCompare(b, undefined, { numeric: true }));
  const table = emptied("sessions");
  const titles = add(add(table, "thead"), "tr");
  COLUMNS.forEach(([title, className], n) => {
    const cell = add(titles, "th", "", className);
    if (n === column) cell.ariaSort = direction > 0 ? "ascending" : "descending";
    add(cell, "button", title).onclick = () => {
      showSessions(n, n === column ? -direction : 1);
      table.querySelectorAll("button")[n].focus();
    };
  });
  const body = add(table, "tbody");
  for (const session of [...data.sessions].sort((a, b) => direction * order(key(a), key(b)))) {
    const row = add(body, "tr");
    add(add(row, "td", "", "text"), "a", session.name).href = session.page;
    for (const [, className, value, text = String] of COLUMNS.slice(1)) add(row, "td", text(value(session)), className);
    const types = add(row, "td", "", "text small");
    session.counts.forEach((count, n) => count && swatch(types, colourOf(data.labels[n]), `${count} ${words(data.labels[n])}`));
  }
}

const choices = players.map((player, n) => new Option(`${player} (${several(sessionsOf(player).length, "recording")})`, n));
byId("player").append(...choices, ...(players.length > 1 ? [new Option("Every recording, whoever plays", "all")] : []));
byId("player").value = players.indexOf(least(players, (player) => -sessionsOf(player).length));
byId("player").onchange = () => showTrend();
byId("summary").append(`, ${several(total(data.sessions.flatMap(({ counts }) => counts)), data.noun)}`);
showTrend();
showSessions(2, 1);
document.body.classList.add("ready");
