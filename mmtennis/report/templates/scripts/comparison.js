// Start the comparison: two typical events in step, and the measures of both sides.
"use strict";
const SIDE_COLOURS = ["#0072b2", "#a23b9a"];
const [BEFORE, AFTER] = [1.3, 0.8]; // seconds around contact
const view = { turn: FIRST_TURN };
const playback = new Playback(showTime);
let pairing;

const isOpposite = () => pairing.sides.every(({ typical }) => typical.side) && pairing.sides[0].typical.side !== pairing.sides[1].typical.side;
const isMirrored = (n) => n === 1 && isOpposite() && byId("mirror").checked;

function showTime(time) {
  pairing.sides.forEach(({ poses, scene, typical }, n) => {
    drawFigure(byId(`figure${n}`), poses, scene, momentOf(typical) + time, { side: typical.side, turn: view.turn, mirror: isMirrored(n) });
  });
  const moment = pairing.sides.every(({ typical }) => isNumber(typical.contact)) ? "contact" : "the peak";
  byId("clock").textContent = Math.abs(time) < 0.005 ? `At ${moment}` : `${Math.abs(time).toFixed(2)} s ${time < 0 ? "before" : "after"} ${moment}`;
}

function redraw() {
  const isSolid = pairing.sides.some(({ poses }) => poses?.dims === 3);
  tabs("views", isSolid ? VIEWS : [], VIEWS.find(([, turn]) => turn === view.turn), ([name]) => name, ([, turn]) => {
    view.turn = turn;
    redraw();
  });
  showTime(playback.time);
}

function addGroup(parent, title, rows) {
  if (!rows.length) return;
  add(parent, "h2", title);
  const titles = add(parent, "div", "", "measure titles");
  for (const text of ["Measure", ...data.names, ""]) add(titles, "div", text);
  for (const { measure, index, spreads } of rows) {
    const row = addMeasureRow(parent, measure);
    const cells = spreads.map((spread) => addSpread(row, spread, measure));
    if (pairing.standsOut[index]) {
      const [first, second] = spreads.map(({ typical }) => Number(typical.toFixed(measure.decimals)));
      const change = second - first;
      cells[1].firstChild.after(` (${change > 0 ? "+" : ""}${figures(change, measure)})`);
    }
    addStrip(row, measure, spreads.map((spread, n) => ({ spread, colour: SIDE_COLOURS[n] })), referenceOf(pairing.label, index));
  }
}

function showMeasures() {
  const parent = emptied("measures");
  const rows = data.measures
    .map((measure, index) => ({ measure, index, spreads: pairing.sides.map(({ events }) => spreadOf(valuesOf(events, index))) }))
    .filter(({ spreads }) => spreads.some(Boolean));
  const where = (verdict) => rows.filter(({ index }) => pairing.standsOut[index] === verdict);
  if (!where(true).length && where(false).length) add(parent, "h2", "Nothing differs by more than its spread");
  addGroup(parent, "Differs by more than either side's spread", where(true));
  addGroup(parent, "Within the spread", where(false));
  addGroup(parent, `Too few to tell: fewer than ${data.fewest} measured on a side`, where(null));
  const hasReference = rows.some(({ index }) => referenceOf(pairing.label, index));
  if (rows.length) addKey(parent, data.names.map((name, n) => [SIDE_COLOURS[n], name]), STRIP_MEANING, hasReference);
  for (const sentence of whyEmpty(pairing.sides.flatMap(({ events }) => events))) add(parent, "p", sentence, "small");
}

function showPairing(chosen) {
  pairing = chosen;
  const own = (players) => data.pairings.filter((other) => other.players === players);
  const everyone = [...new Set(data.pairings.map(({ players }) => players))];
  const pickPlayers = (players) => showPairing(own(players).find(({ label }) => label === pairing.label) ?? own(players)[0]);
  tabs("players", everyone.length > 1 ? everyone : [], pairing.players, String, pickPlayers);
  const title = ({ label, standsOut }) => `${capital(words(label))} (${several(standsOut.filter(Boolean).length, "difference")})`;
  tabs("types", own(pairing.players), pairing, title, showPairing);
  pairing.sides.forEach(({ events, typical, recording, page }, n) => {
    const about = emptied(`about${n}`);
    about.parentElement.style.setProperty("--colour", SIDE_COLOURS[n]);
    about.append(`The most typical of ${events.length}: `);
    add(about, "a", `${recording} at ${clock(momentOf(typical), 1)}`).href = page;
  });
  byId("mirroring").hidden = !isOpposite();
  const { typical } = pairing.sides[0];
  playback.cover(-BEFORE, AFTER, typical, momentOf(typical));
  playback.seek(0);
  redraw();
  showMeasures();
}

async function start() {
  for (const { sides } of data.pairings) {
    for (const side of sides) {
      side.poses = await Poses.from(side.poses);
      const moment = momentOf(side.typical);
      side.scene = side.poses && sceneOf(side.poses, moment - BEFORE, moment + AFTER, side.typical);
    }
    // Both get the same room for their size, so that a higher reach looks higher.
    const scenes = sides.map(({ scene }) => scene).filter(Boolean);
    const room = Math.max(...scenes.map(({ height, bone }) => height / bone));
    for (const scene of scenes) scene.height = room * scene.bone;
  }
  for (const n of [0, 1]) makeTurnable(byId(`figure${n}`), view, () => (pairing.sides[n].scene?.flank ?? 1) * (isMirrored(n) ? -1 : 1), redraw);
  byId("mirror").onchange = redraw;
  const count = ({ sides }) => Math.min(...sides.map(({ events }) => events.length));
  showPairing(least(data.pairings, (other) => -count(other)));
  document.body.classList.add("ready");
}

start();
