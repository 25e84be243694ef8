// The parts of `page.html` that the script uses.

function find<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) {
    throw new Error(`the page has no ${id}`);
  }
  return found;
}

export const elements = {
  app: find("app", HTMLScriptElement),
  files: find("files", HTMLScriptElement),
  stage: find("stage", HTMLElement),
  terminal: find("terminal", HTMLElement),
  text: find("text", HTMLElement),
  opening: find("opening", HTMLElement),
  notice: find("notice", HTMLElement),
  noticeText: find("notice-text", HTMLElement),
  announcement: find("announcement", HTMLElement),
  controls: find("controls", HTMLElement),
  tabs: find("tabs", HTMLElement),
  caption: find("caption", HTMLElement),
  sheet: find("sheet", HTMLElement),
  own: find("own", HTMLElement),
  more: find("more", HTMLDetailsElement),
  moreControls: find("more-controls", HTMLElement),
  bar: find("bar", HTMLElement),
  pageButtons: find("page-buttons", HTMLElement),
  pinControls: find("pin-controls", HTMLButtonElement),
  picker: find("picker", HTMLInputElement),
  open: find("open", HTMLButtonElement),
  share: find("share", HTMLButtonElement),
  showAbout: find("show-about", HTMLButtonElement),
  about: find("about", HTMLDialogElement),
};

/** Shows a sentence above the board, until the user's next action. */
export function say(text: string): void {
  elements.noticeText.textContent = text;
  elements.notice.hidden = false;
}

/** Shows every error that a script does not handle itself. */
export function sayErrors(): void {
  const sayError = (error: unknown) => say(`The page has met an error (${error}). If it stops answering, reload it.`);
  addEventListener("error", (event) => sayError(event.error ?? event.message));
  addEventListener("unhandledrejection", (event) => sayError(event.reason));
}

export async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    say(`Copied: ${text}`);
  } catch {
    say(`This browser does not let the page copy. Here is the text: ${text}`);
  }
}
