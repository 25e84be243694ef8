// The grid of cells. xterm.js draws it, and its canvas addon draws blocks and borders itself, so no font leaves gaps.

import { CanvasAddon } from "@xterm/addon-canvas";
import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import { elements } from "./elements";
import { isTouchLayout } from "./layout";

type Grid = { columns: number; rows: number };

const DARK = { background: "#14161b", foreground: "#e6e8ec" };
const LIGHT = { background: "#ffffff", foreground: "#1b1d22" };
const FONTS = 'ui-monospace, "SF Mono", Menlo, "Cascadia Mono", Consolas, "DejaVu Sans Mono", monospace';
/**
 * When the normal screen narrows, xterm.js wraps its rows and may scroll past the end of a buffer with no scrollback.
 * The next write to the last row then throws, and no later write is run. The alternate screen is never wrapped.
 */
const USE_ALTERNATE_SCREEN = "\x1b[?1049h";
const HIDE_CURSOR_AND_NEVER_WRAP = "\x1b[?25l\x1b[?7l";

/** The letters are as large as fits the first of these grids that leaves them readable. Sizes are in pixels. */
const GRIDS = [
  { columns: 132, rows: 38, leastFont: 14, suitsProjector: false },
  { columns: 100, rows: 30, leastFont: 13, suitsProjector: true },
  { columns: 80, rows: 24, leastFont: 10, suitsProjector: true },
  { columns: 60, rows: 16, leastFont: 0, suitsProjector: true },
];
/** The same for the picture alone, which keeps its letters readable down to the least grid that the app draws on. */
const PICTURE = { columns: 60, rows: 20, leastFont: 14, leastGrid: { columns: 36, rows: 10 } };
/** Narrower cells than this, beside the controls, hold only the picture. */
const LEAST_WIDTH_FOR_ALL = 640;
/** A cell of a usual font, as a share of the font's size. */
const CELL = { width: 0.6, height: 1.17 };
const SMALLEST_FONT = 5;

/**
 * When Chromium emulates a device, it gives two different counts of the pixels in a box, and the canvas addon then
 * draws too large. Without the second count, which Safari does not have either, the addon keeps to the first.
 */
function dropPixelCountIfWrong(): void {
  const observer = new ResizeObserver(([entry]) => {
    const counted = entry?.devicePixelContentBoxSize?.[0]?.inlineSize;
    if (entry && counted && Math.abs(counted - entry.contentRect.width * devicePixelRatio) > 2) {
      Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
    }
  });
  observer.observe(elements.stage);
}

export class Screen {
  private readonly terminal = new Terminal({ fontFamily: FONTS, scrollback: 0, disableStdin: true, theme: DARK });
  private readonly fitter = new FitAddon();
  private isLight = false;
  private isPictureOnly = false;
  isPresenting = false;

  constructor() {
    dropPixelCountIfWrong();
    this.terminal.loadAddon(this.fitter);
    this.terminal.open(elements.terminal);
    this.terminal.loadAddon(new CanvasAddon());
    this.terminal.write(USE_ALTERNATE_SCREEN + HIDE_CURSOR_AND_NEVER_WRAP);
  }

  /** What the app is asked to draw. */
  get size(): { columns: number; rows: number; is_picture_only: boolean } {
    return { columns: this.terminal.cols, rows: this.terminal.rows, is_picture_only: this.isPictureOnly };
  }

  fit(): void {
    const { clientWidth, clientHeight } = elements.terminal;
    this.isPictureOnly = isTouchLayout() || clientWidth < LEAST_WIDTH_FOR_ALL;
    if (clientWidth === 0 || clientHeight === 0) {
      return;
    }
    const fontFor = (grid: Grid) =>
      Math.min(clientWidth / grid.columns / CELL.width, clientHeight / grid.rows / CELL.height);
    if (this.isPictureOnly) {
      this.shrinkToFit(Math.max(fontFor(PICTURE), PICTURE.leastFont), PICTURE.leastGrid);
      return;
    }
    const grid = GRIDS.find((grid) => (grid.suitsProjector || !this.isPresenting) && fontFor(grid) >= grid.leastFont);
    if (grid) {
      this.shrinkToFit(fontFor(grid), grid);
    }
  }

  /** The real font's cells may be larger than the usual ones. */
  private shrinkToFit(largestFont: number, grid: Grid): void {
    for (let font = Math.floor(largestFont * 2) / 2; font >= SMALLEST_FONT; font -= 0.5) {
      this.terminal.options.fontSize = font;
      const room = this.fitter.proposeDimensions();
      if (!room || (room.cols >= grid.columns && room.rows >= grid.rows)) {
        break;
      }
    }
    this.fitter.fit();
  }

  show(ansi: string, isLight: boolean): void {
    this.setPalette(isLight);
    this.terminal.write(ansi, () => this.copyText());
  }

  setPalette(isLight: boolean): void {
    if (isLight !== this.isLight) {
      this.isLight = isLight;
      this.terminal.options.theme = isLight ? LIGHT : DARK;
      document.documentElement.classList.toggle("light", isLight);
    }
  }

  /** A screen reader cannot read a canvas, so the page also holds the screen as text. */
  private copyText(): void {
    const { buffer, cols } = this.terminal;
    const lineAt = (row: number) => buffer.active.getLine(row)?.translateToString(false, 0, cols) ?? "";
    elements.text.textContent = Array.from({ length: this.terminal.rows }, (_, row) => lineAt(row)).join("\n");
  }

  private get box(): DOMRect {
    return (elements.terminal.querySelector(".xterm-screen") ?? elements.terminal).getBoundingClientRect();
  }

  get rowHeight(): number {
    return this.box.height / this.terminal.rows;
  }

  cellAt(x: number, y: number): { column: number; row: number } {
    const { left, top, width } = this.box;
    return {
      column: Math.max(0, Math.floor(((x - left) / width) * this.terminal.cols)),
      row: Math.max(0, Math.floor((y - top) / this.rowHeight)),
    };
  }
}
