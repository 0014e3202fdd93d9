// This module makes elements. Children that are strings stay text, whatever they hold.

/**
 * Make an element, as in element("button.primary", { onclick }, "Skip").
 * A child that is false or null is left out.
 * @returns {any}
 */
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const { style = {}, dataset = {}, ...rest } = properties;
  const made = Object.assign(document.createElement(tag), rest);
  made.classList.add(...classes);
  Object.assign(made.dataset, dataset);
  for (const [name, value] of Object.entries(style)) made.style.setProperty(name, value);
  fill(made, ...children);
  return made;
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(2).filter((child) => child !== false && child != null));
}

/** Wrap a click handler to ignore a double click's second half, which would hit the next item. */
export function once(act) {
  return (event) => event.detail > 1 || act();
}

/** Make a button that names its key. */
export function command(text, key, act, look = "button") {
  return element(look, { onclick: once(act) }, `${text} `, element("kbd", {}, key));
}

/** Return a colour of the theme, such as "background-color". An opaque one is "#rrggbb". */
export function themed(root, name) {
  const pen = document.createElement("canvas").getContext("2d");
  pen.fillStyle = getComputedStyle(root).getPropertyValue(`--st-${name}`).trim();
  return pen.fillStyle;
}

/** Format a probability, which is never rounded to a certainty. */
export function percent(share) {
  return share > 0.99 ? ">99%" : share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`;
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
}
