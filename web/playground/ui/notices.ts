// Messages over the picture. Each topic has at most one.

import { byId, element, icon } from "./dom.js";

type Topic = "error" | "scaled" | "inexact" | "done";

interface NoticeOptions {
  /** It stays by default. */
  seconds?: number;
  action?: [label: string, run: () => unknown];
}

const MAX_LENGTH = 600;
const shown = new Map<Topic, HTMLElement>();

export function dismiss(...topics: Topic[]): void {
  for (const topic of topics) shown.get(topic)?.remove();
}

export function notify(topic: Topic, text: string, { seconds, action }: NoticeOptions = {}): void {
  const notice = element(
    "div",
    { className: `notice ${topic}` },
    element("span", {}, text.slice(0, MAX_LENGTH)),
  );
  const close = () => notice.remove();
  if (topic === "error") notice.role = "alert";
  if (action) notice.append(element("button", { onclick: action[1] }, action[0]));
  notice.append(element("button", { ariaLabel: "Dismiss", onclick: close }, icon("close")));
  dismiss(topic);
  shown.set(topic, notice);
  byId("notices").append(notice);
  if (seconds) setTimeout(close, 1000 * seconds);
}
