// The counts, and the list of events with its filter and its order.
"use strict";
const UNSURE = 0.7;
const FILTERS = new Map([
  ["all", [`All ${data.noun}s`, isListed]],
  ["unsure", [`Less than ${percent(UNSURE)} sure`, (event) => !event.correction && event.confidence < UNSURE]],
  ["corrected", ["Changed or added", (event) => event.correction && isListed(event)]],
  ["deleted", ["Deleted", (event) => !isListed(event)]],
]);
const listing = { measure: 0, column: 0, direction: 1, events: [], current: null };

function passes(event) {
  return FILTERS.get(state.filter)?.[1](event) ?? (isListed(event) && state.filter === `type:${event.label}`);
}

/** Each column's title, what it sorts by, and its text. */
function listColumns() {
  const [index, measure] = [listing.measure, data.measures[listing.measure]];
  const value = (event) => (isNumber(event.values[index]) ? event.values[index] : null);
  const sure = (event) => (event.correction ? null : event.confidence);
  const columns = [
    ["No.", (event) => event.peak, (event) => event.number ?? ""],
    ["Time", (event) => event.peak, (event) => clock(momentOf(event), 1)],
    ["Type", (event) => data.labels.indexOf(event.label), (event) => words(event.label) + (event.style && event.label === event.foundAs ? ` (${words(event.style)})` : "")],
    ["Sure", sure, (event) => event.correction ?? percent(event.confidence)],
  ];
  if (measure) columns.push([measure.unit, value, (event) => (value(event) === null ? "–" : figures(value(event), measure))]);
  return columns;
}

function showColumns(columns) {
  const focused = [...byId("columns").children].indexOf(document.activeElement.parentElement);
  const row = emptied("columns");
  columns.forEach(([title], n) => {
    const cell = add(row, "th", "", title === "Type" ? "text" : "");
    if (n === listing.column) cell.ariaSort = listing.direction > 0 ? "ascending" : "descending";
    add(cell, "button", title).onclick = () => {
      Object.assign(listing, { column: n, direction: n === listing.column ? -listing.direction : 1 });
      showList();
    };
  });
  row.children[focused]?.firstChild.focus();
}

function showList() {
  const columns = listColumns();
  const key = columns[listing.column][1];
  const own = state.events.filter((event) => event.player === state.player.name);
  const events = (listing.events = own.filter(passes));
  events.sort((a, b) => (key(a) === null) - (key(b) === null) || listing.direction * (key(a) - key(b)));
  showColumns(columns);
  const rows = emptied("rows");
  for (const event of events) {
    const row = add(rows, "tr");
    row.tabIndex = -1;
    row.style.setProperty("--colour", colourOf(event.label));
    for (const [title, , text] of columns) add(row, "td", text(event), title === "Type" ? "text" : "");
  }
  const total = own.filter(isListed).length;
  byId("shown").textContent = state.filter === "all" ? "" : `${events.length} of ${total}`;
  byId("empty").hidden = events.length > 0;
  byId("empty").textContent = total || state.filter !== "all" ? "None." : `No ${data.noun} was found.`;
  byId("column-note").textContent = data.measures.length ? whyEmpty(events, { indices: [listing.measure], evident: [] }).join(" ") : "";
  markChosenRow();
}

function markChosenRow() {
  const [rows, scroller] = [byId("rows").children, byId("scroller")];
  const chosen = rows[listing.events.indexOf(state.chosen)];
  if (listing.current) Object.assign(listing.current, { tabIndex: -1, ariaCurrent: null });
  listing.current = chosen ?? rows[0];
  if (listing.current) listing.current.tabIndex = 0;
  if (!chosen) return;
  chosen.ariaCurrent = "true";
  // Only the list scrolls, and no further than it must, so that a second click meets the same row.
  const [row, frame] = [chosen, scroller].map((element) => element.getBoundingClientRect());
  const top = frame.top + byId("columns").offsetHeight;
  scroller.scrollTop += Math.min(row.top - top, 0) + Math.max(row.bottom - frame.bottom, 0);
}

function setFilter(filter) {
  state.filter = filter;
  showFilters();
  showList();
  if (listing.events.length && !listing.events.includes(state.chosen)) choose(listing.events[0]);
  else drawTimelines();
}

function showFilters() {
  const events = eventsOf(state.player);
  const pick = (label) => setFilter(state.filter === `type:${label}` ? "all" : `type:${label}`);
  const current = data.labels.find((label) => state.filter === `type:${label}`);
  tabs("counts", data.labels, current, (label) => ` ${words(label)}`, pick).forEach((button, n) => {
    const count = ofType(events, data.labels[n]).length;
    button.prepend(add(button, "b", count));
    button.disabled = !count;
    button.style.setProperty("--colour", colourOf(data.labels[n]));
  });
  const types = data.labels.map((label) => new Option(capital(words(label)), `type:${label}`));
  const [all, ...others] = [...FILTERS].map(([value, [title]]) => new Option(title, value));
  byId("filter").replaceChildren(all, ...types, ...others);
  byId("filter").value = state.filter;
}

function revealFigure() {
  const { top, bottom } = byId("stage").getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) byId("viewer").scrollIntoView({ block: "start" });
}

function setUpList() {
  const [rows, column] = [byId("rows"), byId("column")];
  column.replaceChildren(...data.measures.map(({ title }, index) => new Option(title, index)));
  column.hidden = !data.measures.length;
  column.value = listing.measure = Math.max(data.measures.findIndex((_, index) => valuesOf(data.events, index).length), 0);
  column.onchange = () => {
    listing.measure = Number(column.value);
    showList();
  };
  byId("filter").onchange = ({ target }) => setFilter(target.value);
  const placeOf = (event) => event.target.closest("tr").sectionRowIndex;
  const pick = (event) => {
    choose(listing.events[placeOf(event)]);
    revealFigure();
  };
  rows.onclick = (event) => event.detail < 2 && event.target.closest("tr") && pick(event);
  const move = (count) => (event) => {
    choose(listing.events[clamp(placeOf(event) + count, 0, listing.events.length - 1)]);
    listing.current.focus();
  };
  const moves = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };
  onKeys(rows, { ...Object.fromEntries(Object.entries(moves).map(([key, count]) => [key, move(count)])), Enter: pick, " ": pick });
  on("events", showFilters);
  on("events", showList);
  on("chosen", markChosenRow);
}
