// Which of the two layouts is in use. For a keyboard, the cells fill the window and the controls open beside them.
// For fingers or a small window, the cells hold only the picture and the controls are always on show.

import { elements } from "./elements";

const TOUCH_LAYOUT = matchMedia("(pointer: coarse), (max-width: 660px), (max-height: 360px)");

export function isTouchLayout(): boolean {
  return TOUCH_LAYOUT.matches;
}

function applyLayout(): void {
  document.documentElement.classList.toggle("touch", isTouchLayout());
  if (isTouchLayout()) {
    elements.sheet.append(elements.pageButtons);
  } else {
    elements.about.before(elements.pageButtons);
  }
}

function pinControls(isPinned: boolean): void {
  elements.pinControls.setAttribute("aria-pressed", String(isPinned));
  elements.controls.classList.toggle("pinned", isPinned);
}

export function startLayout(): void {
  applyLayout();
  TOUCH_LAYOUT.addEventListener("change", applyLayout);
  elements.pinControls.addEventListener("click", () => pinControls(!elements.controls.classList.contains("pinned")));
}

/** Gives the keys back to the cells. */
export function leaveControls(): void {
  if (document.activeElement instanceof HTMLElement) {
    document.activeElement.blur();
  }
}
