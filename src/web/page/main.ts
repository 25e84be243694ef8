// Starts the app that is packed inside the page, and connects it to the browser.

import { elements, say } from "./elements";
import { listenToFiles } from "./files";
import { Host, type Request } from "./host";
import { listenToButtons, listenToKeys, listenToPointer } from "./input";
import { Screen } from "./screen";
import { Session, storedProgress } from "./session";

/** The key that lists the lessons. */
const LESSONS_KEY = "l";

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let place = 0; place < bytes.length; place++) {
    bytes[place] = characters.charCodeAt(place);
  }
  return bytes;
}

async function unpackApp(): Promise<Host> {
  const packed = new Blob([fromBase64(elements.app.text)]).stream();
  const code = await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  return Host.start(code);
}

async function start(): Promise<void> {
  const screen = new Screen();
  const session = new Session(await unpackApp(), screen);
  session.send({
    type: "look",
    is_light: matchMedia("(prefers-color-scheme: light)").matches,
    reduces_motion: matchMedia("(prefers-reduced-motion: reduce)").matches,
  });
  session.send({ type: "progress", text: storedProgress() });
  const ownFiles: [name: string, content: string][] = JSON.parse(elements.files.text);
  for (const [name, content] of ownFiles) {
    session.send({ type: "add_file", name }, fromBase64(content));
  }
  const isBareAddress = location.hash === "";
  if (ownFiles.length > 0) {
    session.send({ type: "offer_lessons", names: ownFiles.map(([name]) => name) });
  }
  await session.followAddress();
  if (ownFiles.length > 0 && isBareAddress) {
    session.send({ type: "key", name: LESSONS_KEY });
  }
  session.fit();

  const sendInput = (request: Request) => {
    elements.notice.hidden = true;
    session.send(request);
  };
  listenToKeys(sendInput);
  listenToPointer(sendInput, screen);
  listenToButtons(sendInput);
  listenToFiles(session);
  elements.share.addEventListener("click", () => session.copyLink());
  elements.notice.addEventListener("click", () => {
    elements.notice.hidden = true;
  });
  addEventListener("storage", () => session.send({ type: "progress", text: storedProgress() }));
  new ResizeObserver(() => session.fit()).observe(elements.stage);
}

start().catch((error) => {
  elements.opening.hidden = true;
  say(`agentboard cannot start (${error}). It needs a browser from 2023 or later, with WebAssembly turned on.`);
});
