// The app's controls as HTML. Whatever takes the focus carries its control's id, so that it can be found again.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Button, Control, Group, Send } from "./host";

type Props<Kind extends Control["kind"]> = { control: Extract<Control, { kind: Kind }>; send: Send };

/** How far the arrow keys move a stepper. */
const STEPPER_KEYS: Record<string, "less" | "more"> = { ArrowLeft: "less", ArrowRight: "more" };

export function Groups({ groups, send }: { groups: Group[]; send: Send }) {
  const shown = groups.filter((group) => group.controls.length > 0);
  return (
    <>
      {shown.map((group) => (
        <div key={group.id} class="group">
          {hasHeading(group, shown) && <h2>{group.label}</h2>}
          {group.controls.map((control) => (
            <AnyControl key={control.id} control={control} isTab={group.role === "tabs"} send={send} />
          ))}
        </div>
      ))}
    </>
  );
}

/** A heading tells a group from the one before it, in the list that scrolls. */
function hasHeading(group: Group, all: Group[]): boolean {
  return group !== all[0] && (group.role === "main" || group.role === "more");
}

function AnyControl({ control, isTab, send }: { control: Control; isTab: boolean; send: Send }) {
  switch (control.kind) {
    case "choice":
      return <Choice control={control} send={send} />;
    case "stepper":
      return <Stepper control={control} send={send} />;
    case "field":
      return <Field control={control} send={send} />;
    case "text":
      return control.note === "" ? (
        <h2>{control.label}</h2>
      ) : (
        <p class="term">
          <b>{control.label}</b> {control.note}
        </p>
      );
    default:
      return (
        <button
          {...pressing(control, send)}
          class={control.kind}
          aria-expanded={control.kind === "fold" ? control.is_on : undefined}
          aria-current={control.kind !== "fold" && control.is_on ? (isTab ? "page" : true) : undefined}
        >
          <Words label={control.label} note={control.note} />
        </button>
      );
  }
}

function pressing(button: Button, send: Send) {
  return {
    type: "button" as const,
    "data-id": button.id,
    title: button.key === "" ? undefined : `Key: ${button.key}`,
    onClick: () => send({ type: "press", id: button.id }),
  };
}

function Words({ label, note }: { label: string; note: string }) {
  return (
    <>
      <span class="label">{label}</span> {note !== "" && <span class="note">{note}</span>}
    </>
  );
}

/** Options of which none is chosen are commands, and an arrow key must not set them off as it does radio buttons. */
function Choice({ control, send }: Props<"choice">) {
  const isSetting = control.options.some((option) => option.is_on);
  const command = (option: Button) => (
    <button key={option.id} {...pressing(option, send)}>
      <Words label={option.label} note={option.note} />
    </button>
  );
  const radio = (option: Button) => (
    <label key={option.id}>
      <input {...pressing(option, send)} type="radio" name={control.id} checked={option.is_on} />
      <Words label={option.label} note={option.note} />
    </label>
  );
  return (
    <fieldset class="choice">
      <legend>
        <Words label={control.label} note={control.note} />
      </legend>
      <div class="options">{control.options.map(isSetting ? radio : command)}</div>
    </fieldset>
  );
}

function Stepper({ control, send }: Props<"stepper">) {
  const { label, value, less, more, edit } = control;
  const onKeyDown = (event: KeyboardEvent) => {
    const direction = STEPPER_KEYS[event.key];
    if (direction && !event.altKey && !event.metaKey) {
      event.preventDefault();
      send({ type: "press", id: control[direction].id });
    }
  };
  return (
    <fieldset class="stepper" aria-label={label} onKeyDown={onKeyDown}>
      <span class="words">
        <Words label={label} note={control.note} />
      </span>
      <button {...pressing(less, send)} class="step" aria-label={`${less.label}: ${label}`}>
        ←
      </button>
      {edit ? (
        <button {...pressing(edit, send)} class="value" aria-label={`${label}: ${value}. Type a value`}>
          {value}
        </button>
      ) : (
        <span class="value">{value}</span>
      )}
      <button {...pressing(more, send)} class="step" aria-label={`${more.label}: ${label}`}>
        →
      </button>
    </fieldset>
  );
}

function Field({ control, send }: Props<"field">) {
  const box = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const isLive = control.submit === "";
  const fill = () => send({ type: "fill", id: control.id, text: box.current?.value ?? "" });
  const showAppsText = () => {
    if (box.current) {
      box.current.value = control.text;
    }
  };
  useLayoutEffect(() => {
    // The app's echo of a live field may be a letter behind the user.
    if (!isLive || box.current !== document.activeElement) {
      showAppsText();
    }
  }, [control.text]);

  const onSubmit = (event: Event) => {
    event.preventDefault();
    if (!isLive) {
      fill();
      showAppsText();
    }
  };
  // A box of one line would join the lines of a pasted chat.
  const onPaste = (event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (!isLive && !control.is_multiline && text.trim().includes("\n")) {
      event.preventDefault();
      send({ type: "fill", id: control.id, text });
    }
  };
  const attributes = {
    ref: box,
    id: `field-${control.id}`,
    "data-id": control.id,
    autocomplete: "off",
    autocapitalize: "off" as const,
    spellcheck: false,
    onPaste,
    onInput: isLive ? fill : undefined,
  };
  return (
    <form class="field" onSubmit={onSubmit}>
      <label for={attributes.id}>
        <Words label={control.label} note={control.note} />
      </label>
      {control.is_multiline ? <textarea {...attributes} rows={2} /> : <input {...attributes} type="text" />}
      {!isLive && (
        <button type="submit" class="primary" data-id={`${control.id} submit`}>
          {control.submit}
        </button>
      )}
    </form>
  );
}
