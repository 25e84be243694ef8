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

/** Two lines that a press opens in full. Messages and warnings come before explanations. */
export function Caption({ text }: { text: Paragraph[] }) {
  const [isOpen, setOpen] = useState(false);
  const explains = (paragraph: Paragraph) => paragraph.tone === "plain" || paragraph.tone === "dim";
  const ordered = [...text.filter((paragraph) => !explains(paragraph)), ...text.filter(explains)];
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
