// The screen in words and controls. Across a redraw it keeps the focus, and keeps what was pressed under the finger.

import { render } from "preact";
import { Groups } from "./controls";
import { elements } from "./elements";
import type { Group, Panel, Request, Send } from "./host";
import { Caption, Paragraphs } from "./text";

/** Where the user is in a panel: the id of the control in use, and how far it is from the top of the window. */
type Place = { id: string; top: number };

export class PanelView {
  private panel: Panel | undefined;
  private lastUsed: string | undefined;
  private placeBeforeDialog: Place | undefined;

  constructor(private readonly sendToApp: Send) {}

  get isDialog(): boolean {
    return this.panel?.is_dialog ?? false;
  }

  show(panel: Panel): void {
    const before = this.panel;
    const focused = elements.controls.contains(document.activeElement) ? document.activeElement : null;
    const focusedId = focused instanceof HTMLElement ? focused.dataset.id : undefined;
    let place = placeOf(this.lastUsed ?? focusedId);
    const opensDialog = panel.is_dialog && !this.isDialog;
    const closesDialog = !panel.is_dialog && this.isDialog;
    if (opensDialog) {
      this.placeBeforeDialog = place;
    } else if (closesDialog) {
      place = this.placeBeforeDialog;
    }

    this.panel = panel;
    this.render();

    const isAnotherScreen = panel.title !== before?.title;
    if (isAnotherScreen && !opensDialog && !closesDialog) {
      elements.more.open = false;
    }
    // Another screen's text is read from its top, even where the pressed control is on that screen too.
    const hasNewText = isAnotherScreen && !closesDialog && !hasCaption(panel);
    if (!opensDialog && !hasNewText && place && elements.sheet.contains(controlOf(place.id))) {
      elements.sheet.scrollTop += (placeOf(place.id)?.top ?? place.top) - place.top;
    } else if (isAnotherScreen || (place && textOf(panel) !== textOf(before))) {
      elements.sheet.scrollTop = 0;
    }
    if (focused) {
      const kept = closesDialog ? controlOf(place?.id) : focused.isConnected ? focused : controlOf(focusedId);
      moveFocus(opensDialog ? textBox() : kept);
    }
  }

  /** Has a screen reader say this, even if it is what was said last. */
  announce(text: string): void {
    elements.announcement.replaceChildren(document.createTextNode(text));
  }

  private readonly send = (request: Request): void => {
    this.lastUsed = "id" in request ? request.id : undefined;
    this.sendToApp(request);
    // The browser has checked a radio button by itself, and the app may have refused that option.
    requestAnimationFrame(() => {
      this.lastUsed = undefined;
      this.render();
    });
  };

  private render(): void {
    if (!this.panel) {
      return;
    }
    const { title, picture, text, groups, is_dialog } = this.panel;
    const groupsFor = (role: Group["role"]) => (
      <Groups groups={groups.filter((group) => group.role === role)} send={this.send} />
    );
    const isCaption = hasCaption(this.panel);
    const own = (
      <>
        <h1 tabIndex={-1}>{title}</h1>
        <div>{!isCaption && <Paragraphs text={text} />}</div>
        {groupsFor("main")}
      </>
    );
    render(groupsFor("tabs"), elements.tabs);
    render(isCaption && <Caption text={text} />, elements.caption);
    render(own, elements.own);
    render(groupsFor("more"), elements.moreControls);
    render(groupsFor("bar"), elements.bar);
    elements.stage.setAttribute("aria-label", picture || title);
    document.documentElement.classList.toggle("has-no-picture", picture === "");
    document.documentElement.classList.toggle("has-dialog", is_dialog);
  }
}

/** A view's text changes with every press, so it has a strip of its own. A lesson's or a dialog's is read first. */
function hasCaption({ picture, groups }: Panel): boolean {
  return picture !== "" && groups.some((group) => group.role === "tabs");
}

function controlOf(id: string | undefined): HTMLElement | null {
  return id === undefined ? null : elements.controls.querySelector(`[data-id="${CSS.escape(id)}"]`);
}

function placeOf(id: string | undefined): Place | undefined {
  const control = controlOf(id);
  return control && id !== undefined ? { id, top: control.getBoundingClientRect().top } : undefined;
}

function textOf(panel: Panel | undefined): string {
  return JSON.stringify(panel?.text);
}

/** The box of a dialog that asks for text. A list's filter is left alone, since it would raise a phone's keyboard. */
function textBox(): HTMLElement | null {
  return elements.own.querySelector("[type=submit]")?.closest("form")?.querySelector("input, textarea") ?? null;
}

/** The focus goes to the heading if the wanted control has gone, or is folded away. */
function moveFocus(wanted: Element | null): void {
  if (wanted === document.activeElement) {
    return;
  }
  if (wanted instanceof HTMLElement) {
    wanted.focus({ preventScroll: true });
  }
  if (wanted instanceof HTMLInputElement && wanted.type === "text") {
    wanted.select();
  }
  if (wanted !== document.activeElement) {
    elements.own.querySelector("h1")?.focus({ preventScroll: true });
  }
}
