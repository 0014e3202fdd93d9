// The Learn page's picture: planes side by side, perhaps a chart, and the bars around them.

import { element, fill, themed } from "../common/dom.js";
import { drawChart } from "./chart.js";
import { Clicks } from "./clicks.js";
import { Panel } from "./panel.js";
import { Player } from "./player.js";
import { savePicture } from "./saving.js";
import { Tools } from "./tools.js";

export default class Stage {
  constructor(root, send) {
    this.clicks = new Clicks(send);
    this.tools = new Tools((click) => this.clicks.add(click));
    this.player = new Player(
      () => this.draw(),
      (step) => this.clicks.add({ step }),
    );
    this.panels = [];
    this.chart = element("canvas", { role: "img" });
    this.grid = element("div.panels");
    this.legend = element("div.legend");
    const enlarge = () =>
      document.fullscreenElement ? document.exitFullscreen() : this.node.requestFullscreen();
    this.node = element(
      "div.sslviz-stage",
      {},
      element(
        "div.bar",
        {},
        this.tools.node,
        element("button", { onclick: () => this.#save() }, "Save picture"),
        element("button", { onclick: enlarge }, "Full screen"),
      ),
      element("div.room", {}, this.grid),
      this.player.node,
      this.legend,
    );
    root.append(this.node);
    this.resizing = new ResizeObserver(() => this.draw());
    this.resizing.observe(this.grid);
  }

  update(data) {
    const before = this.data;
    this.data = data;
    this.clicks.confirm(data);
    this.tools.update(data);
    if (data.identity !== before?.identity) {
      this.#arrange();
      this.player.load(data);
    } else if (data.step !== before.step && this.clicks.settled) {
      this.player.follow(data.step);
    }
    this.node.dataset.lesson = data.lesson;
    this.draw();
    // A new theme's colours arrive just after the call.
    requestAnimationFrame(() => this.draw());
  }

  draw() {
    const { data, player } = this;
    if (!data || !this.node.isConnected) return;
    const look = this.#look();
    this.panels.forEach((panel, place) => panel.draw(data, data.films[place], player, look));
    if (data.chart) drawChart(this.chart, data.chart, player.frame, look);
  }

  destroy() {
    this.resizing.disconnect();
    this.player.halt();
  }

  #look() {
    return {
      ink: themed(this.node, "text-color"),
      paper: themed(this.node, "background-color"),
      font: getComputedStyle(this.node).fontFamily,
      em: parseFloat(getComputedStyle(this.node).fontSize),
    };
  }

  #save() {
    const { title, lesson, captions, legend, project } = this.data;
    const source = project ? `Data: ${project}` : location.href;
    const notes = [captions[this.player.frame], legend, source].filter(Boolean);
    savePicture(this.grid, { title, notes, name: `sslviz-${lesson}` }, this.#look());
  }

  /** Panels that stay are left in place, so that a drag on one outlives the new picture. */
  #arrange() {
    const { films, chart, legend } = this.data;
    if (films.length !== this.panels.length || Boolean(chart) !== this.chart.isConnected) {
      this.panels = films.map(() => new Panel(this.tools));
      const figures = this.panels.map((panel) => panel.node);
      fill(this.grid, figures, chart && element("div.chart", {}, this.chart));
    }
    const below = Boolean(chart) && films.length > 2;
    this.grid.style.setProperty("--columns", films.length + (chart && !below ? 1 : 0));
    this.grid.classList.toggle("chart-below", below);
    this.chart.ariaLabel = chart && `${Object.keys(chart.curves).join(", ")} by ${chart.x_title}`;
    this.legend.textContent = legend;
  }
}
