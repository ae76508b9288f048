// What every page uses. Text only ever enters the document as text.
"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const PALETTE = ["#0072b2", "#d55e00", "#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#6f4e9c", "#8c6d31"];

const colourOf = (label) => PALETTE[data.labels.indexOf(label) % PALETTE.length] ?? "#8a94a3";
const words = (name) => name.replaceAll("_", " ");
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const percent = (share) => `${Math.round(100 * share)}%`;
const several = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const mix = (a, b, share) => a + (b - a) * share;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const isNumber = (value) => typeof value === "number";
const ascending = (values) => [...values].sort((a, b) => a - b);

/** The item with the lowest `cost`. */
function least(items, cost) {
  return items.reduce((best, item) => (cost(item) < cost(best) ? item : best), items[0]);
}

/** Read linearly between the `sorted` values, as NumPy does. */
function quantile(sorted, share) {
  const place = share * (sorted.length - 1);
  return mix(sorted[Math.floor(place)], sorted[Math.ceil(place)], place % 1);
}

function clock(seconds, digits) {
  const rounded = Number(seconds.toFixed(digits));
  const rest = (rounded % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0");
  return `${Math.floor(rounded / 60)}:${rest}`;
}

function figures(value, measure) {
  return Number(value.toFixed(measure.decimals)).toFixed(measure.decimals).replace("-", "−");
}

function withUnit(text, measure) {
  return measure.unit === "°" || measure.unit === "%" ? text + measure.unit : `${text}\u00a0${measure.unit}`;
}

const amount = (value, measure) => withUnit(figures(value, measure), measure);
const between = ({ low, high }, measure) => `${figures(low, measure)} to ${figures(high, measure)}`;

function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

function shape(parent, tag, attributes, text = "") {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

function emptied(id) {
  byId(id).replaceChildren();
  return byId(id);
}

function swatch(parent, colour, text) {
  const item = add(parent, "span");
  add(item, "i", "", "swatch").style.setProperty("--colour", colour);
  item.append(text);
}

/** Fill an element with a button for each item. One that had the keyboard's focus keeps it. */
function tabs(id, items, current, title, pick) {
  const focused = [...byId(id).children].indexOf(document.activeElement);
  const parent = emptied(id);
  const buttons = items.map((item) => {
    const button = add(parent, "button", title(item));
    button.setAttribute("aria-pressed", item === current);
    button.onclick = () => pick(item);
    return button;
  });
  buttons[focused]?.focus();
  return buttons;
}

/** Run the action that `keys` has for a pressed key, in place of the browser's. */
function onKeys(element, keys) {
  element.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key](event);
  });
}
