// Making elements. Children that are strings stay text, whatever they hold.

/**
 * element("button.primary", { onclick }, "Skip"). A child that is false or null is left out.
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

/** For `onclick`. The second half of a double click would land on the next item. */
export function once(act) {
  return (event) => event.detail > 1 || act();
}

/** A button that names its key. */
export function command(text, key, act, look = "button") {
  return element(look, { onclick: once(act) }, `${text} `, element("kbd", {}, key));
}

/** One of the theme's colours, such as "background-color". An opaque one comes as "#rrggbb". */
export function themed(root, name) {
  const pen = document.createElement("canvas").getContext("2d");
  pen.fillStyle = getComputedStyle(root).getPropertyValue(`--st-${name}`).trim();
  return pen.fillStyle;
}

/** A probability, which is never rounded to a certainty. */
export function percent(share) {
  return share > 0.99 ? ">99%" : share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`;
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
}
