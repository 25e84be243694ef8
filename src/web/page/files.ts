// The files that the user picks or drops.

import { elements, say } from "./elements";
import type { Session } from "./session";

/** A file is held in memory whole, and read without a pause. */
const LARGEST_FILE_MB = 200;

async function openFiles(session: Session, files: File[]): Promise<void> {
  elements.notice.hidden = true;
  for (const file of files) {
    if (file.size > LARGEST_FILE_MB * 1e6) {
      say(`${file.name} is over ${LARGEST_FILE_MB} MB. Open it with agentboard in a terminal.`);
      return;
    }
    try {
      session.send({ type: "add_file", name: file.name }, new Uint8Array(await file.arrayBuffer()));
    } catch {
      say(`${file.name} cannot be read. If it is a folder, pick the files inside it.`);
      return;
    }
  }
  if (files.length > 0) {
    // The browser's Back button then returns to the board that the files replace.
    history.pushState(null, "", session.address());
    session.send({ type: "open_files", names: files.map((file) => file.name) });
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
