// This module mounts the components that component.py shows.

import { preload } from "./media.js";

const CHECK_MS = 5000;
const TYPED_ARRAYS = {
  bool: Uint8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** Load a folder's main.js and main.css, and return the function that Streamlit calls. */
export async function mounter(folder) {
  const [{ default: Component }] = await Promise.all([
    import(`${folder}main.js`),
    addToHead("link", { rel: "stylesheet", href: `${folder}main.css` }),
  ]);
  return ({ parentElement: root, data, setStateValue }) => {
    const values = unpacked(data);
    Object.assign(root, { setStateValue, address: values.address });
    if (!root.address) {
      root.view ??= new Component(root, (message) => root.setStateValue("message", message));
      root.view.update(values);
    } else if (root.view) root.view.refresh();
    else {
      connect(root, Component, (name, body) => posted(root.address + name, body));
      // A page that is left alone must notice too that its project was deleted.
      const timer = setInterval(() => {
        if (!root.isConnected) clearInterval(timer);
        else if (!document.hidden) root.view.refresh();
      }, CHECK_MS);
    }
    // Streamlit also cleans up after a call that a newer one overtook, when the component stays.
    return () => setTimeout(() => root.isConnected || root.view.destroy?.());
  };
}

export function addToHead(tag, properties) {
  return new Promise((onload, onerror) => {
    document.head.append(
      Object.assign(document.createElement(tag), properties, { onload, onerror }),
    );
  });
}

/**
 * Show a view that talks by `post(name, body)`, which gives a promise of a Response. With no name
 * that holds a scene. Each message repeats what is unsettled, so only the latest waits its turn.
 */
export function connect(root, Component, post, host = {}) {
  async function request(name, body) {
    const response = await post(name, body);
    if (!response.ok) throw Error(await response.text(), { cause: response.status });
    return response;
  }
  let [next, sending] = [null, false];
  async function send(message) {
    next = message;
    if (sending) return;
    for (sending = true; next; ) {
      const reply = request("", next).then((response) => response.arrayBuffer());
      next = null;
      // The view sends again whatever gets no answer.
      const bytes = await reply.catch((error) => root.view.failed(error));
      try {
        if (bytes) root.view.update(await withPictures(unpacked(new Uint8Array(bytes))));
      } catch (error) {
        reportError(error);
      }
    }
    sending = false;
  }
  const ask = async (name, body) => withPictures(await (await request(name, body)).json());
  root.view = new Component(root, send, { ...host, ask });
  root.view.refresh();
}

/** A card is handed on only with its picture, so that nobody answers about an empty frame. */
async function withPictures(reply) {
  await preload(reply);
  return reply;
}

function posted(address, body) {
  const headers = { "Content-Type": "application/json" };
  const sent = fetch(address, { method: "POST", headers, body: JSON.stringify(body) });
  return sent.catch(() => Promise.reject(Error("The app is not answering.")));
}

/** Decode the Uint8Array that `packed` in exchange.py made. */
export function unpacked(bytes) {
  let start = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0);
  const { values, arrays } = JSON.parse(new TextDecoder().decode(bytes.subarray(4, start)));
  for (const [name, type, length] of arrays) {
    values[name] = new TYPED_ARRAYS[type](bytes.slice(start, (start += length)).buffer);
  }
  return values;
}
