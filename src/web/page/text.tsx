// A panel's text, in full or as a caption.

import { useState } from "preact/hooks";
import type { Paragraph } from "./host";

export function Paragraphs({ text }: { text: Paragraph[] }) {
  return (
    <>
      {text.map((paragraph) => (
        <p key={paragraph.text} class={paragraph.tone}>
          {paragraph.text}
        </p>
      ))}
    </>
  );
}

/** Two lines that a press opens in full. What a press has just brought about comes first. */
export function Caption({ text }: { text: Paragraph[] }) {
  const [isOpen, setOpen] = useState(false);
  const isMessage = (paragraph: Paragraph) => ["strong", "good", "bad"].includes(paragraph.tone);
  const ordered = [...text.filter(isMessage), ...text.filter((paragraph) => !isMessage(paragraph))];
  if (ordered.length === 0) {
    return null;
  }
  return (
    <button type="button" class="fold" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
      <span>
        {ordered.map((paragraph) => (
          <span key={paragraph.text} class={paragraph.tone}>
            {paragraph.text}{" "}
          </span>
        ))}
      </span>
    </button>
  );
}
