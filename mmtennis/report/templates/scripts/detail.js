// The chosen event's measures, and the controls that correct it.
"use strict";

function addMeasures(parent, event) {
  const alike = ofType(eventsOf(state.player), event.label);
  const measured = [...data.measures.entries()].filter(([index]) => isNumber(event.values[index]));
  if (!measured.length) return;
  const table = add(parent, "table");
  const titles = add(table, "tr");
  for (const title of ["", "This one", "Typical"]) add(titles, "th", title);
  for (const [index, measure] of measured) {
    const row = add(table, "tr");
    add(row, "td", measure.title, "text").title = measure.sentence;
    add(add(row, "td"), "b", amount(event.values[index], measure));
    const spread = spreadOf(valuesOf(alike, index));
    add(row, "td", spread ? figures(spread.typical, measure) : "");
  }
}

function verdictOn(event) {
  const scores = event.scores.filter(([, score], n) => !n || score >= 0.05);
  const model = scores.map(([label, score]) => `${words(label)} ${percent(score)}`).join(", ");
  const user = event.correction ? `${capital(event.correction)} by you. ` : "";
  return user + (model ? `The model: ${model}.` : "");
}

function showDetail() {
  const event = state.chosen;
  const facts = emptied("facts");
  const canAdd = !event || !isListed(event);
  byId("detail-title").textContent = !event ? `Add a missed ${data.noun}` : `This ${data.noun}`;
  byId("label").replaceChildren(...data.labels.map((label) => new Option(words(label), label)));
  byId("label").value = data.labels.includes(event?.label) ? event.label : data.labels[0];
  byId("add").textContent = event ? "Restore" : "Add here";
  const hadFocus = [byId("add"), byId("delete")].includes(document.activeElement);
  byId("add").hidden = !canAdd;
  byId("delete").hidden = canAdd;
  if (hadFocus) byId(canAdd ? "add" : "delete").focus();
  if (!event) {
    add(facts, "p", "Move to its fastest moment, choose its type, and press Add here.", "small");
    return;
  }
  add(facts, "p", verdictOn(event), "small");
  for (const [column, text] of event.notes) add(facts, "p", `${column}: ${text}`, "small");
  addMeasures(facts, event);
  if (event.measuredAs && event.measuredAs !== event.label && event.values.some(isNumber)) {
    add(facts, "p", `Measured as a ${words(event.measuredAs)} until the correction is taken in.`, "small");
  }
  // What no event of its type has is explained once, under Technique.
  const alike = ofType(eventsOf(state.player), event.label);
  const indices = [...data.measures.keys()].filter((index) => valuesOf(alike, index).length);
  const isNew = event.values.includes("new");
  for (const sentence of isNew ? [data.reasons.new] : whyEmpty([event], { indices })) add(facts, "p", sentence, "small");
  if (data.sideOption && state.player.side) {
    add(facts, "p", `Wrong ${data.sideTitle}? Use ${data.sideOption}.`, "small");
  }
  add(facts, "p", `To add a missed ${data.noun}, pick its moment on the timeline.`, "small");
}

function setUpDetail() {
  const label = byId("label");
  label.onchange = () => state.chosen && isListed(state.chosen) && edit(state.chosen.peak, label.value);
  byId("delete").onclick = () => edit(state.chosen.peak, null);
  byId("add").onclick = () => edit(state.chosen?.peak ?? Number(state.time.toFixed(3)), label.value);
  byId("undo").onclick = undo;
  byId("dismiss").onclick = () => (byId("unsaved").hidden = true);
  byId("save").onclick = saveEdits;
  on("chosen", showDetail);
}
