// A Plotly figure in the page's theme. It changes in place, so it never blinks or loses its zoom.

import { element, themed } from "../common/dom.js";
import { plotly } from "../common/plotly.js";

const Plotly = await plotly;

export default class Figure {
  #plot = element("div.sslviz-figure");
  #resizing = new ResizeObserver(() => this.#plot.offsetWidth && Plotly.Plots.resize(this.#plot));
  #drawn;

  constructor(root) {
    root.append(this.#plot);
    this.#resizing.observe(this.#plot);
  }

  update({ figure, toolbar }) {
    const template = templateOf(this.#plot);
    const wanted = figure + JSON.stringify(template);
    if (wanted === this.#drawn) return;
    this.#drawn = wanted;
    const { data, layout } = JSON.parse(figure);
    this.#plot.style.height = `${layout.height}px`;
    const config = {
      displayModeBar: toolbar && "hover",
      modeBarButtons: [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
      displaylogo: false,
    };
    Plotly.react(this.#plot, data, { ...layout, template, uirevision: "kept" }, config);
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
