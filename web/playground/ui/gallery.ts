import type { BuiltinScene } from "../../module/shoal.js";
import { byId, element, onClick } from "./dom.js";

export class Gallery {
  readonly #dialog = byId<HTMLDialogElement>("gallery");

  constructor(openFile: (file: File) => void) {
    const picker = byId<HTMLInputElement>("file");
    onClick("close-gallery", () => this.#dialog.close());
    onClick("open-file", () => picker.click());
    picker.onchange = () => {
      const [file] = picker.files ?? [];
      if (file) openFile(file);
      picker.value = "";
      this.#dialog.close();
    };
    this.#dialog.onclick = ({ clientX: x, clientY: y, target }) => {
      const { left, right, top, bottom } = this.#dialog.getBoundingClientRect();
      if (target === this.#dialog && (x < left || x > right || y < top || y > bottom))
        this.#dialog.close();
    };
  }

  /** The cards are links, so that Back returns to the scene before, with its edits. */
  show(scenes: BuiltinScene[], current: string): void {
    const card = ({ name, summary }: BuiltinScene) =>
      element(
        "a",
        {
          className: "card",
          href: `#${name}`,
          title: summary,
          ariaCurrent: String(name === current),
          onclick: () => this.#dialog.close(),
        },
        element("img", { loading: "lazy", alt: "", src: `thumbnails/${name}.webp` }),
        element("b", {}, name),
        element("span", {}, summary),
      );
    const sections = [...new Set(scenes.map(({ theme }) => theme))].flatMap((theme) => [
      element("h2", {}, theme),
      element(
        "div",
        { className: "theme" },
        ...scenes.filter((scene) => scene.theme === theme).map(card),
      ),
    ]);
    byId("cards").replaceChildren(...sections);
    this.#dialog.showModal();
    this.#dialog.focus();
  }
}
