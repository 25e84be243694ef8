// The files that the user picks or drops.

import { elements, say } from "./elements";
import { storeFile } from "./file-store";
import { showStep } from "./progress";
import type { Session } from "./session";

/** A file is held in memory whole, and read without a pause. */
const LARGEST_FILE_MB = 200;

async function openFiles(session: Session, files: File[]): Promise<void> {
  elements.notice.hidden = true;
  const tooLarge = files.find((file) => file.size > LARGEST_FILE_MB * 1e6);
  if (tooLarge) {
    say(`${tooLarge.name} is over ${LARGEST_FILE_MB} MB. Open it with agentboard in a terminal.`);
    return;
  }
  const contents = await Promise.all(files.map((file) => file.arrayBuffer().catch(() => undefined)));
  const unreadable = files.find((_, place) => contents[place] === undefined);
  if (unreadable) {
    say(`${unreadable.name} cannot be read. If it is a folder, pick the files inside it.`);
    return;
  }
  for (const [place, file] of files.entries()) {
    await hand(session, file.name, contents[place] as ArrayBuffer);
  }
  if (files.length > 0) {
    session.startHistoryEntry();
    session.send({ type: "open_files" });
  }
}

/** Gives a file to the app, and to the browser's storage if the app finds it too large for a link. */
async function hand(session: Session, name: string, content: ArrayBuffer): Promise<void> {
  const notices = session.send({ type: "pick_file", name }, new Uint8Array(content));
  const toStore = notices.find((notice) => notice.type === "store_file");
  if (!toStore) {
    return;
  }
  await showStep(`Storing ${name} in this browser…`);
  if (!(await storeFile(toStore.key, content))) {
    say(`This browser will not store ${name}. After a reload you will have its board, but must open it again.`);
  }
}

export function listenToFiles(session: Session): void {
  elements.open.addEventListener("click", () => elements.picker.click());
  elements.picker.addEventListener("change", async () => {
    await openFiles(session, [...(elements.picker.files ?? [])]);
    elements.picker.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", async (event) => {
    event.preventDefault();
    await openFiles(session, [...(event.dataTransfer?.files ?? [])]);
  });
}
