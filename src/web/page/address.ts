// The app's bookmark in the browser: its link in the address, and its private parts in that entry of the history.

import { storedFile } from "./file-store";
import type { Link, Request } from "./host";

export type Bookmark = { link: Link; private: Link };

/** The bookmark at the moment that this tab was left, which the address may not have caught up with. */
const LAST_BOOKMARK_KEY = "agentboard.bookmark";
/** How a link names a file in the browser's database. */
const STORED_FILE = /\/~([\w-]+)$/;
/** These need no escape after a `#`, and a link reads better with them. */
const PLAIN_MARKS = /%(3D|3A|2F|2C)/g;

export class Address {
  /** The end of the address that was last read or written. Any other is the user's, and is about to be opened. */
  private hash: string | undefined;

  constructor(private readonly send: (request: Request, attachment?: Uint8Array) => void) {}

  private get isCurrent(): boolean {
    return this.hash === location.hash;
  }

  /** Opens what the address holds. A page that has just loaded may have a later bookmark from before it did. */
  async open(hasJustLoaded = false): Promise<void> {
    const hash = location.hash;
    const link = [...new URLSearchParams(hash.slice(1))];
    const last = hasJustLoaded ? takeLastBookmark() : undefined;
    const bookmark = last ?? { link, private: history.state?.private ?? [] };
    this.hash = undefined;
    const keys = bookmark.link.flatMap(([, text]) => STORED_FILE.exec(text)?.[1] ?? []);
    const files = await Promise.all(keys.map(async (key) => ({ key, bytes: await storedFile(key) })));
    if (hash !== location.hash) {
      return;
    }
    for (const { key, bytes } of files.filter((file) => file.bytes)) {
      this.send({ type: "stored_file", key }, bytes);
    }
    this.send({ type: "open_link", ...bookmark });
    this.hash = hash;
  }

  show(bookmark: Bookmark): void {
    const hash = hashOf(bookmark.link);
    const state = { private: bookmark.private };
    const isShown = hash === location.hash && JSON.stringify(state) === JSON.stringify(history.state);
    if (this.isCurrent && !isShown) {
      history.replaceState(state, "", hash);
      this.hash = location.hash;
    }
  }

  /** Leaves the present bookmark for the Back button to return to. */
  startEntry(): void {
    history.pushState(history.state, "", location.href);
  }

  keepForReturn(bookmark: Bookmark): void {
    try {
      if (this.isCurrent) {
        sessionStorage.setItem(LAST_BOOKMARK_KEY, JSON.stringify({ hash: this.hash, bookmark }));
      }
    } catch {
      // The address alone is at most a moment behind.
    }
  }
}

function hashOf(link: Link): string {
  const escaped = (text: string) => encodeURIComponent(text).replace(PLAIN_MARKS, decodeURIComponent);
  return `#${link.map(([name, text]) => (text === "" ? name : `${name}=${escaped(text)}`)).join("&")}`;
}

function takeLastBookmark(): Bookmark | undefined {
  try {
    const last = JSON.parse(sessionStorage.getItem(LAST_BOOKMARK_KEY) ?? "null");
    sessionStorage.removeItem(LAST_BOOKMARK_KEY);
    const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    const isReturn = arrival?.type === "reload" || (arrival?.type === "back_forward" && last?.hash === location.hash);
    return isReturn ? last?.bookmark : undefined;
  } catch {
    return undefined;
  }
}
