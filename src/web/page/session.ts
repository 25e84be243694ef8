// The running app: gives it time to work between the browser's own tasks, and does what its answers say.

import { Address } from "./address";
import { copy, say } from "./elements";
import type { Host, Notice, Request } from "./host";
import type { PanelView } from "./panel";
import { showOpening, showStep } from "./progress";
import type { Screen } from "./screen";

export const PROGRESS_KEY = "agentboard.progress";
/** The app works for this many milliseconds at a stretch. */
const WORK_SLICE = 10;
/** The address follows the board at most this often, in milliseconds, since browsers limit its changes. */
const LINK_DELAY = 350;

export class Session {
  private nextWork: number | null = null;
  private workTimer: number | undefined;
  private linkTimer: number | undefined;
  private isFrameAsked = false;
  private hasCrashed = false;
  private isShowingStep = false;
  private readonly address = new Address((request, attachment) => this.send(request, attachment));

  constructor(
    private readonly host: Host,
    private readonly screen: Screen,
    private readonly panel: PanelView,
  ) {}

  send(request: Request, attachment?: Uint8Array): Notice[] {
    const notices = this.ask(request, attachment);
    this.workLater();
    return notices;
  }

  /** Opens what the address holds, and from then on keeps the two alike. */
  async followAddress(): Promise<void> {
    addEventListener("hashchange", () => this.address.open());
    addEventListener("pagehide", () => {
      const bookmark = this.bookmark();
      if (bookmark) {
        this.address.keepForReturn({ link: bookmark.link, private: bookmark.private });
      }
    });
    await this.address.open(true);
  }

  async copyLink(): Promise<void> {
    const caveat = this.updateAddress();
    try {
      await navigator.clipboard.writeText(location.href);
      say(`The link is copied. ${caveat}`);
    } catch {
      say(`This browser does not let the page copy. The link is in the address bar. ${caveat}`);
    }
  }

  /** The browser's Back button then returns to what is on show. */
  startHistoryEntry(): void {
    this.updateAddress();
    this.address.startEntry();
  }

  fit(): void {
    this.screen.fit();
    this.draw();
  }

  private ask(request: Request, attachment?: Uint8Array): Notice[] {
    if (this.hasCrashed) {
      return [];
    }
    try {
      const answer = this.host.ask(request, attachment);
      this.nextWork = answer.next_work;
      if (answer.needs_drawing) {
        this.drawLater();
      }
      for (const notice of answer.notices) {
        this.follow(notice);
      }
      return answer.notices;
    } catch (error) {
      this.hasCrashed = true;
      this.nextWork = null;
      say(`agentboard has stopped (${error}). Reload the page: its address holds your board.`);
      return [];
    }
  }

  private workLater(): void {
    clearTimeout(this.workTimer);
    if (this.nextWork !== null && !this.isShowingStep) {
      this.workTimer = window.setTimeout(() => this.work(), Math.ceil(this.nextWork - performance.now()));
    }
  }

  private work(): void {
    const end = performance.now() + WORK_SLICE;
    const isDue = () => this.nextWork !== null && this.nextWork <= performance.now() && !this.isShowingStep;
    do {
      this.ask({ type: "work", now: performance.now() });
    } while (isDue() && performance.now() < end);
    this.workLater();
  }

  private drawLater(): void {
    if (!this.isFrameAsked) {
      this.isFrameAsked = true;
      requestAnimationFrame(() => {
        this.isFrameAsked = false;
        this.draw();
      });
    }
  }

  private draw(): void {
    this.ask({ type: "draw", ...this.screen.size });
    this.linkTimer ??= window.setTimeout(() => {
      this.linkTimer = undefined;
      this.updateAddress();
    }, LINK_DELAY);
  }

  private follow(notice: Notice): void {
    switch (notice.type) {
      case "screen":
        this.screen.show(notice.ansi, notice.is_light);
        showOpening(notice.is_opening);
        if (notice.is_presenting !== this.screen.isPresenting) {
          this.screen.isPresenting = notice.is_presenting;
          queueMicrotask(() => this.fit());
        }
        break;
      case "say":
        say(notice.text);
        break;
      case "download":
        download(notice.name, notice.text);
        break;
      case "store_progress":
        storeProgress(notice.text);
        break;
      case "step":
        this.workAfterShowing(notice.text);
        break;
      case "panel":
        this.panel.show(notice.panel);
        break;
      case "announce":
        this.panel.announce(notice.text);
        break;
      case "copy":
        copy(notice.text);
        break;
    }
  }

  /** There is none while something is opening. */
  private bookmark() {
    return this.ask({ type: "tell_link" }).find((notice) => notice.type === "link");
  }

  /** Gives what someone who copies the address should know. */
  private updateAddress(): string {
    const bookmark = this.bookmark();
    if (bookmark) {
      this.address.show(bookmark);
    }
    return bookmark?.caveat ?? "";
  }

  private async workAfterShowing(step: string): Promise<void> {
    this.isShowingStep = true;
    await showStep(step);
    this.isShowingStep = false;
    this.workLater();
  }
}

function download(name: string, text: string): void {
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  anchor.download = name;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

function storeProgress(text: string): void {
  try {
    localStorage.setItem(PROGRESS_KEY, text);
  } catch {
    say("Progress will not be kept: this browser does not let the page store anything.");
  }
}

export function storedProgress(): string {
  try {
    return localStorage.getItem(PROGRESS_KEY) ?? "";
  } catch {
    return "";
  }
}
