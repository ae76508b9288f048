// For one type of event, each measure's typical value and spread.
"use strict";
const technique = { label: null, rings: [] };

function showTechnique() {
  const all = eventsOf(state.player);
  const types = typesIn(all);
  byId("technique").hidden = !types.length || !data.measures.length;
  if (!types.includes(technique.label)) technique.label = types[0];
  const { label } = technique;
  tabs("types", types, label, (type) => `${capital(words(type))} (${ofType(all, type).length})`, (type) => {
    technique.label = type;
    showTechnique();
  });
  const [events, parent] = [ofType(all, label), emptied("measures")];
  const rows = data.measures
    .map((measure, index) => ({ measure, index, spread: spreadOf(valuesOf(events, index)), others: referenceOf(label, index) }))
    .filter(({ spread }) => spread);
  const hasReference = rows.some(({ others }) => others);
  if (rows.length) {
    const titles = add(parent, "div", "", "measure titles");
    for (const title of ["Measure", "Typical, and spread", hasReference ? data.reference.title : "", ""]) add(titles, "div", title);
  }
  technique.rings = rows.map(({ measure, index, spread, others }) => {
    const row = addMeasureRow(parent, measure);
    addSpread(row, spread, measure);
    add(row, "p", others ? withUnit(between(others, measure), measure) : "");
    const { svg, x } = addStrip(row, measure, [{ spread, colour: colourOf(label) }], others);
    return { index, x, ring: shape(svg, "circle", { cy: 11, r: 5.5, fill: "none", stroke: "#c2185b", "stroke-width": 2 }) };
  });
  if (rows.length) addKey(parent, [[colourOf(label), capital(words(label))], ["#c2185b", `The chosen ${data.noun}`]], STRIP_MEANING, hasReference);
  for (const sentence of whyEmpty(events)) add(parent, "p", sentence, "small");
  ringChosen();
}

function ringChosen() {
  const event = state.chosen;
  for (const { index, x, ring } of technique.rings) {
    const isShown = event?.label === technique.label && isListed(event) && isNumber(event.values[index]);
    ring.style.display = isShown ? "" : "none";
    if (isShown) ring.setAttribute("cx", x(event.values[index]));
  }
}

function setUpTechnique() {
  on("events", showTechnique);
  on("chosen", () => {
    if (!state.chosen || state.chosen.label === technique.label) return ringChosen();
    technique.label = state.chosen.label;
    showTechnique();
  });
}
