// This component shows nothing. It tells the server that the browser has drawn the page.

export default class Drawn {
  constructor(_root, send) {
    send(true);
  }

  update() {}
}
