// The controls of the map.

import { element } from "../common/dom.js";
import { COLOURINGS } from "./colours.js";

/**
 * @param {object} on
 * @param {(name: string) => void} on.tool
 * @param {(name: string) => void} on.colouring
 * @param {() => void} on.fit
 */
export function toolbarView(on) {
  /** @type {[string, string][]} */
  const colourings = Object.entries(COLOURINGS).map(([name, { title }]) => [name, title]);
  /** @type {[string, string][]} */
  const tools = [
    ["pan", "Move"],
    ["lasso", "Lasso"],
  ];
  return element(
    "div.toolbar",
    {},
    switchView("Tool", tools, "pan", on.tool),
    element("button", { onclick: on.fit, title: "Scroll over the map to zoom" }, "Show all"),
    element("span.faint", {}, "Colour by"),
    switchView("Colour by", colourings, "class", on.colouring),
  );
}

/**
 * Those that lie on the map itself.
 * @param {object} on
 * @param {(shown: boolean) => void} on.names
 * @param {(shown: boolean) => void} on.edges
 * @param {() => void} on.picture
 */
export function cornerView(on) {
  return element(
    "div.corner",
    {},
    tickView("Names", true, on.names),
    tickView("Edges", false, on.edges),
    element("button.quiet", { onclick: on.picture }, "Save picture"),
  );
}

/**
 * Buttons of which one is pressed.
 * @template T
 * @param {string} ariaLabel
 * @param {[T, string][]} options
 * @param {T} current
 * @param {(value: T) => void} chosen
 */
export function switchView(ariaLabel, options, current, chosen) {
  const buttons = options.map(([value, title]) => {
    const button = element("button", { ariaPressed: String(value === current) }, title);
    button.onclick = () => {
      for (const other of buttons) other.ariaPressed = String(other === button);
      chosen(value);
    };
    return button;
  });
  return element("div.switch", { role: "group", ariaLabel }, buttons);
}

/**
 * @param {string} text
 * @param {boolean} checked
 * @param {(checked: boolean) => void} changed
 */
export function tickView(text, checked, changed) {
  const box = element("input", { type: "checkbox", checked, onchange: () => changed(box.checked) });
  return element("label", {}, box, ` ${text}`);
}
