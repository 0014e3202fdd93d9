// This module loads the copy of Plotly that came with the Python package.

import { addToHead } from "./mount.js";

/** This promise resolves to Plotly. */
export const plotly = addToHead("script", {
  src: new URL("../plotly.min.js", import.meta.url),
}).then(() => window.Plotly);
