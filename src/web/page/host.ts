// The way into the compiled app. `../messages.rs` has the same types, and says what each means.

export type Link = [name: string, value: string][];

export type Request =
  | { type: "look"; is_light: boolean; reduces_motion: boolean }
  | { type: "progress" | "paste"; text: string }
  | { type: "add_file" | "pick_file" | "key"; name: string }
  | { type: "offer_lessons"; names: string[] }
  | { type: "open_files" }
  | { type: "stored_file"; key: string }
  | { type: "open_link"; link: Link; private: Link }
  | { type: "click"; column: number; row: number }
  | { type: "scroll"; rows: number }
  | { type: "work"; now: number }
  | { type: "draw"; columns: number; rows: number; is_picture_only?: boolean }
  | { type: "press"; id: string }
  | { type: "fill"; id: string; text: string }
  | { type: "tell_link" };

export type Send = (request: Request) => void;

/** Something to press. Its `id` is the same on every screen that has it, and one that has gone does nothing. */
export type Button = {
  id: string;
  label: string;
  /** A preview or a few figures, shown small. It may be empty. */
  note: string;
  /** The key that does the same. It may be empty. */
  key: string;
  /** Whether it is the chosen option, the present tab, the selected item or the open group. */
  is_on: boolean;
};

export type Control =
  /** `primary` is the way on. An `item` is a row of a list. A `fold` opens and closes the controls after it. */
  | ({ kind: "button" | "primary" | "item" | "fold" } & Button)
  | { kind: "choice"; id: string; label: string; note: string; options: Button[] }
  /** `edit`, where there is one, asks for the value to be typed. */
  | {
      kind: "stepper";
      id: string;
      label: string;
      note: string;
      value: string;
      less: Button;
      more: Button;
      edit: Button | null;
    }
  /** Sent with `fill`: on each change if `submit` is empty, and otherwise by Enter or a button with that label. */
  | { kind: "field"; id: string; label: string; note: string; text: string; submit: string; is_multiline: boolean }
  /** Only to be read: a term and its meaning, or a heading if `note` is empty. */
  | { kind: "text"; id: string; label: string; note: string };

export type Group = {
  id: string;
  label: string;
  /** `main` is the screen's own, `bar` is always one tap away, and `more` may be folded away. */
  role: "tabs" | "main" | "bar" | "more";
  controls: Control[];
};

export type Paragraph = { text: string; tone: "plain" | "strong" | "dim" | "good" | "bad" | "warning" };

/** The screen in words and controls. */
export type Panel = {
  title: string;
  /** A dialog's panel takes the place of the screen's until it closes. */
  is_dialog: boolean;
  /** What the picture shows. It is empty where the screen has no picture. */
  picture: string;
  text: Paragraph[];
  groups: Group[];
};

export type Notice =
  /** Comes with each `screen` whose panel differs from the last. */
  | { type: "panel"; panel: Panel }
  /** A sentence on the last change, for a live region. */
  | { type: "announce"; text: string }
  | { type: "copy"; text: string }
  | { type: "screen"; ansi: string; is_light: boolean; is_presenting: boolean; is_opening: boolean }
  | { type: "say"; text: string }
  | { type: "store_progress"; text: string }
  | { type: "download"; name: string; text: string }
  | { type: "store_file"; key: string }
  | { type: "step"; text: string }
  | { type: "link"; link: Link; private: Link; caveat: string | null };

export type Answer = { notices: Notice[]; next_work: number | null; needs_drawing: boolean };

type Exports = {
  memory: WebAssembly.Memory;
  agentboard_reserve(length: number): number;
  agentboard_answer(): number;
  agentboard_mailbox(): number;
};

/** The zip crate links in wasm-bindgen, which leaves hooks for its own tool. The app never calls them. */
const UNUSED_HOOK = /^__wbindgen_(describe|externref_)/;

function importsOf(code: WebAssembly.Module): WebAssembly.Imports {
  const imports: WebAssembly.Imports = {};
  for (const { module, name } of WebAssembly.Module.imports(code)) {
    const refuse = () => {
      throw new Error(`the app asks for ${name}, which the page does not give`);
    };
    imports[module] = { ...imports[module], [name]: UNUSED_HOOK.test(name) ? refuse : refuse() };
  }
  return imports;
}

export class Host {
  private constructor(private readonly app: Exports) {}

  static async start(bytes: BufferSource): Promise<Host> {
    const code = await WebAssembly.compile(bytes);
    const instance = await WebAssembly.instantiate(code, importsOf(code));
    return new Host(instance.exports as Exports);
  }

  ask(request: Request, attachment: Uint8Array = new Uint8Array()): Answer {
    const line = new TextEncoder().encode(`${JSON.stringify(request)}\n`);
    const length = line.length + attachment.length;
    const mailbox = this.memoryAt(this.app.agentboard_reserve(length), length);
    mailbox.set(line);
    mailbox.set(attachment, line.length);
    const answerLength = this.app.agentboard_answer();
    return JSON.parse(new TextDecoder().decode(this.memoryAt(this.app.agentboard_mailbox(), answerLength)));
  }

  /** An address above 2 GiB arrives as a negative number. */
  private memoryAt(address: number, length: number): Uint8Array {
    return new Uint8Array(this.app.memory.buffer, address >>> 0, length);
  }
}
