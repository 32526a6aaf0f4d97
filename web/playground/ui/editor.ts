// Edits a scene's text or a behavior's code, with colors, and shows a mistake at its line.

import { element } from "./dom.js";

/** How long after the last keystroke the text applies. */
const DELAY_MS = 450;
/** A longer text is shown plain. */
const MAX_COLORED = { lines: 3000, characters: 40_000 };

/** Its groups are in the order of `TOKEN_CLASSES`. */
const TOKEN =
  /(#.*)|(^\[\[?[a-z]+\]\]?)|("""|"[^"]*"?|'[^']*'?)|\b(\d[\d.]*(?:e-?\d+)?|true|false|if|elif|else|and|or|not)\b|([A-Za-z_][\w.]*)(\s?[-+*/]?=(?!=))?/g;
const TOKEN_CLASSES = ["comment", "heading-token", "string", "literal", "key"];

function colored(line: string): (Node | string)[] {
  const parts: (Node | string)[] = [];
  let end = 0;
  for (const match of line.matchAll(TOKEN)) {
    const group = match.slice(1).findIndex(Boolean);
    const className = TOKEN_CLASSES[group];
    const token = match[group + 1] ?? "";
    if (className === "key" && !match[6]) continue;
    parts.push(line.slice(end, match.index), element("span", { className }, token));
    end = match.index + token.length;
  }
  return [...parts, line.slice(end)];
}

/** The engine's messages start with a place, such as "scene:14:", and may go on to quote the line. */
export function splitMessage(message: string): { line?: number; text: string; quoted?: string } {
  const [first = "", quoted] = message.split("\n", 2);
  const [, line, text = first] = /^[^:]*:(\d+)(?::\d+)?: (.*)/.exec(first) ?? [];
  return { line: line === undefined ? undefined : Number(line), text, quoted: quoted?.trim() };
}

export class Editor {
  readonly element = element("div", { className: "editor" });
  readonly #lines = element("div", { className: "lines", ariaHidden: "true" });
  readonly #input: HTMLTextAreaElement;
  readonly #mistake = element("div", { className: "mistake", role: "alert" });
  #timer = 0;
  /** Whether it holds typing that has not been applied, or was refused. */
  #isDirty = false;

  /** `apply` rejects with what is wrong. `hasLines` is whether its line numbers are this text's. */
  constructor(
    label: string,
    private readonly apply: (text: string) => Promise<unknown>,
    private readonly hasLines: boolean,
  ) {
    this.#input = element("textarea", {
      ariaLabel: label,
      spellcheck: false,
      autocapitalize: "off",
    });
    this.#input.setAttribute("autocorrect", "off");
    this.#input.addEventListener("input", () => {
      this.#isDirty = true;
      this.#render();
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(() => this.flush(), DELAY_MS);
    });
    this.element.append(this.#lines, this.#input);
  }

  /** Shows the running scene's text, unless that would lose what the user is typing. */
  follow(text: string): void {
    if (!this.#isDirty && text !== this.#input.value) this.replace(text);
  }

  replace(text: string): void {
    clearTimeout(this.#timer);
    this.#isDirty = false;
    this.#input.value = text;
    this.#render();
  }

  /** Applies any typing now. */
  async flush(): Promise<void> {
    clearTimeout(this.#timer);
    if (!this.#isDirty) return;
    const text = this.#input.value;
    const error = await this.apply(text).then(
      () => undefined,
      (thrown: Error) => thrown,
    );
    if (text !== this.#input.value) return;
    this.#isDirty = error !== undefined;
    if (error?.message) this.showMistake(error.message);
  }

  showMistake(message: string): void {
    const { line, text, quoted } = splitMessage(message);
    const lines = [...this.#lines.children];
    this.#mistake.remove();
    this.#mistake.textContent = text.slice(0, 600);
    this.#input.ariaInvalid = "true";
    if (this.hasLines && lines.length > 1) {
      const wrong = line === undefined ? undefined : lines[Math.min(line, lines.length) - 1];
      wrong?.classList.add("wrong");
      (wrong ?? this.#caretLine())?.append(this.#mistake);
    } else {
      lines.find(({ textContent }) => textContent?.trim() === quoted)?.classList.add("wrong");
      this.element.append(this.#mistake);
    }
    this.#mistake.scrollIntoView({ block: "nearest" });
  }

  #caretLine(): Element | undefined {
    const { value, selectionStart } = this.#input;
    return this.#lines.children[value.slice(0, selectionStart).split("\n").length - 1];
  }

  #render(): void {
    const text = this.#input.value;
    const lines = text.split("\n");
    const isPlain = lines.length > MAX_COLORED.lines || text.length > MAX_COLORED.characters;
    const rows = isPlain ? [[`${text}\n`]] : lines.map(colored);
    this.#mistake.remove();
    this.#input.ariaInvalid = "false";
    this.#lines.replaceChildren(
      ...rows.map((row) => element("div", { className: "line" }, ...row)),
    );
  }
}
