// This module handles keys. Letters and digits belong to the classes, so commands use the others.

const COMMANDS = {
  " ": "skip",
  ArrowRight: "skip",
  ArrowLeft: "previous",
  Enter: "accept",
  Backspace: "undo",
  Escape: "dismiss",
  "?": "examples",
  ".": "replay",
};
const TEXT_FIELDS = "input:not([type=checkbox]), textarea, [contenteditable]";
const CONTROLS = "button, a, input, select, summary";
/** After Enter has ended a text or a dialog, a second one within so many ms is a double press. */
const AFTER_TEXT_MS = 600;

/** A clicked button does not take the focus, which would turn Space and Enter into clicks. */
export const keepingFocus = {
  onmousedown: (event) => event.target.closest("button") && event.preventDefault(),
};

/**
 * Call the function in `on` for each command, and hand any other character to `answering`.
 * `keyboard` is the window, or in a notebook the element that must have the focus.
 */
export function listenForKeys(on, answering, signal, keyboard = window) {
  // Someone who reached a button by Tab means Enter and Space for it. After a click they do not,
  // nor when a dialog hands the focus back to the button that opened it.
  let tabbing = false;
  let [enteredAt, endedDialog] = [-Infinity, false];
  const hasDialog = () => keyboard === window && document.querySelector("[role=dialog]") !== null;
  // A dialog closes some time after its Enter, and the count begins only then.
  const noteEnter = () => {
    enteredAt = performance.now();
    if (hasDialog()) requestAnimationFrame(noteEnter);
  };
  keyboard.addEventListener("pointerdown", () => (tabbing = false), { signal });
  keyboard.addEventListener(
    "keydown",
    (event) => {
      const target = /** @type {HTMLElement} */ (event.composedPath()[0]);
      const inDialog = hasDialog();
      tabbing = !inDialog && (tabbing || event.key === "Tab");
      if (inDialog || target.closest(TEXT_FIELDS)) {
        endedDialog = inDialog;
        return event.key === "Enter" && noteEnter();
      }
      if (tabbing && [" ", "Enter"].includes(event.key) && target.closest(CONTROLS)) return;
      // After ticking a tag by its name, Enter is the usual next key.
      const wait = answering.ticks && !endedDialog ? 0 : AFTER_TEXT_MS;
      const again = event.key === "Enter" && event.timeStamp - enteredAt < wait;
      if (!again && !handled(event, on, answering)) return;
      if (keyboard === window && target === document.activeElement) target.blur();
      event.preventDefault();
      // Streamlit has keys of its own, such as R to rerun.
      event.stopPropagation();
    },
    { signal, capture: true },
  );
}

function handled({ key, repeat, shiftKey, altKey, ctrlKey, metaKey, timeStamp }, on, answering) {
  const shortcut = (ctrlKey || metaKey) && !altKey;
  const command = shortcut ? { z: "undo", y: "redo" }[key.toLowerCase()] : !altKey && COMMANDS[key];
  if (command) {
    const hasty = answering.isHasty(timeStamp) && ["Enter", " "].includes(key);
    const done = !repeat && !hasty && on[command === "undo" && shiftKey ? "redo" : command]?.();
    if (command === "accept" && done === true) answering.entered(timeStamp);
    return true;
  }
  return !shortcut && !altKey && key.length === 1 && (repeat || answering.typed(key, timeStamp));
}
