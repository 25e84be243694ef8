// What the page shows while something is opening.

import { elements } from "./elements";

const USUAL_TEXT = "Opening…";
/** A tab that is out of sight is never painted, so the wait for that ends after this many milliseconds. */
const LONGEST_WAIT = 250;

/** Shows a step, and waits until it is painted. The browser moves the bar itself, even while the app is busy. */
export function showStep(text: string): Promise<void> {
  const bar = document.createElement("span");
  bar.style.cssText = "display: block; width: 25%; height: 4px; margin-top: 0.5em; background: var(--accent)";
  elements.opening.replaceChildren(text, bar);
  elements.opening.hidden = false;
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const frames = isStill ? { opacity: [1, 0.3] } : { transform: ["translateX(0)", "translateX(300%)"] };
  bar.animate(frames, { duration: 1200, direction: "alternate", iterations: Number.POSITIVE_INFINITY });
  return new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(resolve)));
    setTimeout(resolve, LONGEST_WAIT);
  });
}

export function showOpening(isOpening: boolean): void {
  if (!isOpening && !elements.opening.hidden) {
    elements.opening.textContent = USUAL_TEXT;
  }
  elements.opening.hidden = !isOpening;
}
