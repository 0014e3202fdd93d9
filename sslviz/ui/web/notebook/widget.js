// The Label page in a notebook's cell: the browser's half of notebook/view.py.
//
// A notebook serves no files of ours, so the kernel sends the page's own modules and styles, and
// they are linked here by their relative paths.

const TYPES = { js: "text/javascript", css: "text/css" };
const REFERENCE = /(from\s+|import\s+|new URL\()"([\w./-]+\.(?:js|css))"/g;
const ROOT = "file:///";

export default {
  async render({ model, el }) {
    const post = poster(model);
    const { connect, carryMedia, View } = await page(model.get("edition"), post);
    carryMedia(model.get("project"), async (address) => {
      const type = address.endsWith("/sound") ? "audio/wav" : "";
      return new Blob([await (await post("media", { address })).blob()], { type });
    });
    const root = el.appendChild(document.createElement("div"));
    root.className = "sslviz-cell";
    holdKeyboard(root);
    connect(root, View, post, { keyboard: root });
    model.on("msg:custom", ({ changed }) => changed && root.view.refresh());
    const themes = new MutationObserver(() => root.view.refresh());
    themes.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
    return () => {
      themes.disconnect();
      root.view.destroy();
    };
  },
};

/** From a click in `root` until the focus goes elsewhere, the keys are ours and not Jupyter's. */
function holdKeyboard(root) {
  const take = () => root.focus({ preventScroll: true });
  root.tabIndex = 0;
  // Otherwise JupyterLab takes letters as commands, and D D deletes the cell.
  root.dataset.lmSuppressShortcuts = "true";
  for (const type of ["keydown", "mousedown"]) {
    root.addEventListener(type, (event) => event.stopPropagation());
  }
  root.addEventListener("pointerdown", () => root.matches(":focus-within") || take(), true);
  // A text box that is done gives the focus up, and the next key must still arrive here.
  root.addEventListener("focusout", ({ target, relatedTarget }) => {
    if (target === root || relatedTarget) return;
    setTimeout(() => document.activeElement === document.body && take());
  });
}

/** As `fetch` is to a server: `post(name, body)` is a promise of the kernel's response. */
function poster(model) {
  const waiting = new Map();
  model.on("msg:custom", ({ id, problem }, buffers) => {
    const { resolve, reject } = waiting.get(id) ?? {};
    if (!waiting.delete(id)) return;
    if (problem) reject(Error(problem));
    else resolve(new Response(buffers[0]));
  });
  return (name, body) =>
    new Promise((resolve, reject) => {
      const id = Math.random().toString(36);
      waiting.set(id, { resolve, reject });
      model.send({ id, name, body });
    });
}

/** All cells share one copy of each edition of the files. */
async function page(edition, post) {
  const name = Symbol.for(`sslviz-${edition}`);
  if (!globalThis[name]) {
    const files = await (await post("files", {})).json();
    globalThis[name] ??= load(linker(files));
  }
  return globalThis[name];
}

async function load(address) {
  const { connect, addToHead } = await import(address("common/mount.js"));
  await addToHead("link", { rel: "stylesheet", href: address("notebook/main.css") });
  const { carryMedia } = await import(address("common/media.js"));
  return { connect, carryMedia, View: (await import(address("label/main.js"))).default };
}

/** From a path among `files` to the address of a copy whose references are such addresses too. */
function linker(files) {
  const addresses = {};
  const linked = (path) =>
    files[path].replace(REFERENCE, (whole, opening, relative) => {
      const target = new URL(relative, ROOT + path).href.slice(ROOT.length);
      return target in files ? `${opening}"${address(target)}"` : whole;
    });
  const address = (path) =>
    (addresses[path] ??= URL.createObjectURL(
      new Blob([linked(path)], { type: `${TYPES[path.split(".").at(-1)]};charset=utf-8` }),
    ));
  return address;
}
