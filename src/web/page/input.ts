// Keys, the mouse, fingers and the page's buttons, as requests to the app.

import { elements } from "./elements";
import type { Send } from "./host";
import { isTouchLayout, leaveControls } from "./layout";
import type { PanelView } from "./panel";
import type { Screen } from "./screen";

/** The browser's names for keys, and the app's. Tab and F5 are left to the browser. */
const KEY_NAMES: Record<string, string> = {
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  Enter: "Enter",
  Escape: "Esc",
  PageUp: "PgUp",
  PageDown: "PgDn",
  Backspace: "Backspace",
  F1: "F1",
};
const SHIFTED_KEYS = ["ArrowLeft", "ArrowRight"];
/** How far a wheel turns for one row, in pixels. */
const WHEEL_STEP = 50;

/** Shortcuts belong to the browser. AltGr arrives as Ctrl with Alt. */
function nameOf(event: KeyboardEvent): string | undefined {
  if (event.metaKey || event.ctrlKey !== event.altKey) {
    return undefined;
  }
  if ([...event.key].length === 1) {
    return event.key;
  }
  const name = KEY_NAMES[event.key];
  return event.shiftKey && SHIFTED_KEYS.includes(event.key) ? `Shift-${name}` : name;
}

function isInTextBox(event: Event): boolean {
  return event.target instanceof Element && event.target.matches("input[type=text], textarea");
}

/** Whether the element that has the focus has its own use for this key. */
function isForTheElement(event: KeyboardEvent): boolean {
  const isIn = (selector: string) => event.target instanceof Element && event.target.matches(selector);
  if (isInTextBox(event)) {
    return event.key !== "Escape";
  }
  if (event.key === "Enter" || event.key === " ") {
    return isIn("button, summary, input");
  }
  return event.key.startsWith("Arrow") && isIn("input, pre");
}

export function listenToKeys(send: Send, panel: PanelView): void {
  addEventListener("keydown", (event) => {
    const name = nameOf(event);
    if (name === undefined || event.defaultPrevented || elements.about.open || isForTheElement(event)) {
      return;
    }
    event.preventDefault();
    const isOnAControl = document.activeElement !== document.body;
    if (name === "Esc" && isOnAControl && !panel.isDialog && !isTouchLayout()) {
      leaveControls();
    } else {
      send({ type: "key", name });
    }
  });
  addEventListener("paste", (event) => {
    if (!isInTextBox(event) && !elements.about.open) {
      send({ type: "paste", text: event.clipboardData?.getData("text/plain") ?? "" });
    }
  });
}

export function listenToPointer(send: Send, screen: Screen): void {
  const { stage } = elements;
  // The cell is found on the way down, since the controls then lose the focus and the cells move into their room.
  let cell = { column: 0, row: 0 };
  stage.addEventListener("pointerdown", (event) => {
    cell = screen.cellAt(event.clientX, event.clientY);
  });
  stage.addEventListener("click", () => send({ type: "click", ...cell }));

  let wheelTurn = 0;
  const onWheel = (event: WheelEvent) => {
    wheelTurn += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * WHEEL_STEP;
    if (Math.abs(wheelTurn) >= WHEEL_STEP) {
      send({ type: "scroll", rows: Math.sign(wheelTurn) });
      wheelTurn = 0;
    }
  };
  stage.addEventListener("wheel", onWheel, { passive: true });

  let fingerY = 0;
  stage.addEventListener("pointerdown", (event) => {
    fingerY = event.clientY;
  });
  stage.addEventListener("pointermove", (event) => {
    const rows = Math.trunc((fingerY - event.clientY) / (2 * screen.rowHeight));
    if (event.pointerType === "touch" && event.isPrimary && rows !== 0) {
      fingerY = event.clientY;
      send({ type: "scroll", rows });
    }
  });
}

export function listenToButtons(): void {
  elements.showAbout.addEventListener("click", () => elements.about.showModal());
  elements.notice.addEventListener("click", () => {
    // A click that ends a selection is for copying the message.
    elements.notice.hidden = getSelection()?.isCollapsed ?? true;
  });
  // A button that the mouse has pressed does not take the focus, so Enter and Space still go to the cells.
  elements.pageButtons.addEventListener("mousedown", (event) => event.preventDefault());
}
