// Drawing on a canvas in CSS pixels, whatever the screen's density.

export class Pen {
  /** Clears the canvas. `look` holds the theme's `ink`, `paper` and `font`, and the text's `em`. */
  constructor(canvas, look) {
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    this.context = canvas.getContext("2d");
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.context.lineJoin = this.context.lineCap = "round";
    this.ink = look.ink;
    this.paper = look.paper;
    this.font = look.font;
    this.em = look.em;
  }

  line(points, { colour = this.ink, width = 1, alpha = 1, dash = [] } = {}) {
    this.#begin({ strokeStyle: colour, lineWidth: width, globalAlpha: alpha }).setLineDash(dash);
    for (const [x, y] of points) this.context.lineTo(x, y);
    this.context.stroke();
    this.context.setLineDash([]);
  }

  polygon(points, colour) {
    this.#begin({ fillStyle: colour });
    for (const [x, y] of points) this.context.lineTo(x, y);
    this.context.fill();
  }

  disc([x, y], radius, colour, alpha = 1) {
    this.#begin({ fillStyle: colour, globalAlpha: alpha }).arc(x, y, radius, 0, 2 * Math.PI);
    this.context.fill();
  }

  ring([x, y], radius, { colour = this.ink, width = 1, alpha = 1 } = {}) {
    this.#begin({ strokeStyle: colour, lineWidth: width, globalAlpha: alpha });
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.context.stroke();
  }

  /** Return where the words would lie. They are kept inside the canvas. */
  span(words, x, { align = 0.5, weight = 400, size = 1 } = {}) {
    this.context.font = `${weight} ${size * this.em}px ${this.font}`;
    const { width } = this.context.measureText(words);
    return { width, left: Math.max(2, Math.min(x - align * width, this.width - width - 2)) };
  }

  /** The words get a halo, so that they read on anything. Returns their width. */
  text(
    words,
    [x, y],
    { colour = this.ink, halo = true, align = 0.5, weight = 400, size = 1 } = {},
  ) {
    const { left, width } = this.span(words, x, { align, weight, size });
    this.#begin({
      textBaseline: "middle",
      fillStyle: colour,
      strokeStyle: this.paper,
      lineWidth: 0.45 * this.em,
    });
    if (halo) this.context.strokeText(words, left, y);
    this.context.fillText(words, left, y);
    return width;
  }

  #begin(style) {
    Object.assign(this.context, { globalAlpha: 1 }, style).beginPath();
    return this.context;
  }
}
