// A Plotly figure in the page's theme. It changes in place, so it never blinks or loses its zoom.
// A click on a point of a trace that has `meta` sends that, and the point's x.

import { element, themed } from "../common/dom.js";
import { plotly } from "../common/plotly.js";

const Plotly = await plotly;

export default class Figure {
  #plot = element("div.sslviz-figure");
  #resizing = new ResizeObserver(() => this.#plot.offsetWidth && Plotly.Plots.resize(this.#plot));
  #drawn;
  #send;

  constructor(root, send) {
    this.#send = send;
    root.append(this.#plot);
    this.#resizing.observe(this.#plot);
  }

  update({ figure, toolbar }) {
    const template = templateOf(this.#plot);
    const wanted = figure + JSON.stringify(template);
    if (wanted === this.#drawn) return;
    const isFirst = !this.#drawn;
    this.#drawn = wanted;
    // Black stands for the colour of text, which is light in the dark theme.
    const { data, layout } = JSON.parse(figure, (key, value) =>
      key === "color" && value === "black" ? template.layout.font.color : value,
    );
    // With `meta.around`, the plot takes all of the window's height but so many pixels.
    const filling = layout.meta?.around ? `100vh - ${layout.meta.around}px` : "0px";
    this.#plot.style.height = `max(${layout.height}px, ${filling})`;
    layout.height = this.#plot.offsetHeight || layout.height;
    const config = {
      displayModeBar: toolbar && "hover",
      modeBarButtons: [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
      displaylogo: false,
    };
    Plotly.react(this.#plot, data, { ...layout, template, uirevision: "kept" }, config);
    if (isFirst) this.#listen();
  }

  #listen() {
    const plot = /** @type {any} */ (this.#plot);
    plot.on("plotly_click", ({ points: [{ data, x }] }) => {
      // The time makes a second click on the same point a new message.
      if (data.meta) this.#send({ ...data.meta, x, time: Date.now() });
    });
    plot.on("plotly_hover", ({ points }) =>
      plot.classList.toggle("clickable", !!points[0].data.meta),
    );
    plot.on("plotly_unhover", () => plot.classList.remove("clickable"));
  }

  destroy() {
    this.#resizing.disconnect();
    Plotly.purge(this.#plot);
  }
}

function templateOf(plot) {
  const [color, paper, faint] = ["text-color", "background-color", "border-color"].map((name) =>
    themed(plot, name),
  );
  const axis = { automargin: true, gridcolor: faint, zeroline: false, title: { standoff: 10 } };
  return {
    layout: {
      font: { color, family: getComputedStyle(plot).fontFamily, size: 13 },
      paper_bgcolor: paper,
      plot_bgcolor: paper,
      hoverlabel: { bgcolor: paper, bordercolor: faint, font: { color } },
      margin: { l: 0, r: 8, t: 28, b: 0 },
      xaxis: { ...axis, showgrid: false },
      yaxis: { ...axis, ticklabelstandoff: 4 },
    },
  };
}
