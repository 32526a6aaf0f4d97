// Elements are built from these alone. Strings become text nodes, so a scene's text is never markup.

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no element "${id}".`);
  return found as T;
}

export function onClick(id: string, action: () => unknown): void {
  byId(id).addEventListener("click", action);
}

export function icon(name: string): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.classList.add("icon");
  svg.appendChild(document.createElementNS(namespace, "use")).setAttribute("href", `#i-${name}`);
  return svg;
}

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);

export const formatCount = (count: number) => count.toLocaleString("en-US");
