// This module handles keys. Letters and digits belong to the classes, so commands use the others.

const COMMANDS = {
  " ": "skip",
  ArrowRight: "skip",
  ArrowLeft: "previous",
  Enter: "accept",
  Backspace: "undo",
  Escape: "dismiss",
  "?": "examples",
};
const TEXT_FIELDS = "input:not([type=checkbox]), textarea, [contenteditable]";
const CONTROLS = "button, a, input, summary";

/** A clicked button does not take the focus, which would turn Space and Enter into clicks. */
export const keepingFocus = {
  onmousedown: (event) => event.target.closest("button") && event.preventDefault(),
};

/**
 * Call the function in `on` for each command, and `on.typed(character)` for any other character.
 * That returns whether it used the key.
 * `keyboard` is the window, or in a notebook the element that must have the focus.
 */
export function listenForKeys(on, signal, keyboard = window) {
  // Someone who reached a button by Tab means Enter and Space for it. After a click they do not,
  // nor when a dialog hands the focus back to the button that opened it.
  let tabbing = false;
  keyboard.addEventListener("pointerdown", () => (tabbing = false), { signal });
  keyboard.addEventListener(
    "keydown",
    (event) => {
      const target = /** @type {HTMLElement} */ (event.composedPath()[0]);
      const inDialog = keyboard === window && document.querySelector("[role=dialog]") !== null;
      tabbing = !inDialog && (tabbing || event.key === "Tab");
      if (inDialog || target.closest(TEXT_FIELDS)) return;
      if (tabbing && [" ", "Enter"].includes(event.key) && target.closest(CONTROLS)) return;
      if (!handled(event, on)) return;
      if (keyboard === window) target.blur();
      event.preventDefault();
      // Streamlit has keys of its own, such as R to rerun.
      event.stopPropagation();
    },
    { signal, capture: true },
  );
}

function handled({ key, repeat, shiftKey, altKey, ctrlKey, metaKey }, on) {
  const shortcut = (ctrlKey || metaKey) && !altKey;
  const command = shortcut ? { z: "undo", y: "redo" }[key.toLowerCase()] : !altKey && COMMANDS[key];
  if (command) {
    if (!repeat) on[command === "undo" && shiftKey ? "redo" : command]?.();
    return true;
  }
  return !shortcut && !altKey && key.length === 1 && (repeat || on.typed(key));
}
