// Starts the app that is packed inside the page, and connects it to the browser.

import { elements, say, sayErrors } from "./elements";
import { listenToFiles } from "./files";
import { Host, type Request } from "./host";
import { listenToButtons, listenToKeys, listenToPointer } from "./input";
import { startLayout } from "./layout";
import { PanelView } from "./panel";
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
  const likesLight = matchMedia("(prefers-color-scheme: light)");
  const likesStillness = matchMedia("(prefers-reduced-motion: reduce)");
  const sendInput = (request: Request) => {
    elements.notice.hidden = true;
    session.send(request);
  };
  const sendLook = () => {
    session.send({ type: "look", is_light: likesLight.matches, reduces_motion: likesStillness.matches });
  };

  startLayout();
  const screen = new Screen();
  screen.setPalette(likesLight.matches);
  const panel = new PanelView(sendInput);
  const session = new Session(await unpackApp(), screen, panel);
  sendLook();
  likesLight.addEventListener("change", sendLook);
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

  listenToKeys(sendInput, panel);
  listenToPointer(sendInput, screen);
  listenToButtons();
  listenToFiles(session);
  elements.share.addEventListener("click", () => session.copyLink());
  addEventListener("storage", () => session.send({ type: "progress", text: storedProgress() }));
  // A drawing can change the layout, which the browser forbids while it tells of a change of size.
  new ResizeObserver(() => requestAnimationFrame(() => session.fit())).observe(elements.stage);
}

sayErrors();
start().catch((error) => {
  elements.opening.hidden = true;
  say(`agentboard cannot start (${error}). It needs a browser from 2023 or later, with WebAssembly turned on.`);
});
