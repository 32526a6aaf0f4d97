// The panel, its tabs, the status line and the keyboard.

import type { Frame } from "../protocol.js";
import { byId, formatCount, onClick } from "./dom.js";

const TABS = ["rules", "text"] as const;
const SHORTCUTS: Record<string, string> = {
  " ": "pause",
  r: "restart",
  d: "dice",
  g: "open-gallery",
  c: "toggle-panel",
};

export function showPanel(isShown: boolean): void {
  byId("panel").hidden = !isShown;
  byId("toggle-panel").ariaExpanded = String(isShown);
}

export function showTab(chosen: (typeof TABS)[number]): void {
  showPanel(true);
  for (const tab of TABS) {
    byId(tab).hidden = tab !== chosen;
    byId(`tab-${tab}`).ariaSelected = String(tab === chosen);
  }
}

export function setUpChrome(chooseTool: (index: number) => void): void {
  for (const tab of TABS) onClick(`tab-${tab}`, () => showTab(tab));
  onClick("toggle-panel", () => showPanel(byId("panel").hidden));
  onClick("close-panel", () => showPanel(false));
  addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
    const target = event.target as Element;
    if (target.closest("textarea, select, dialog, [type=text]") || altKey) return;
    // Space presses the control that has the keyboard's focus.
    if (key === " " && target.matches(":is(button, summary, [type=checkbox]):focus-visible"))
      return;
    const isCommand = ctrlKey || metaKey;
    const id = isCommand ? key === "z" && !shiftKey && "undo" : SHORTCUTS[key];
    if (id) {
      event.preventDefault();
      byId(id).click();
    } else if (!isCommand && /^[1-9]$/.test(key)) {
      chooseTool(Number(key) - 1);
    }
  });
}

export function showPaused(isPaused: boolean): void {
  const button = byId("pause");
  button.ariaLabel = isPaused ? "Play" : "Pause";
  button.querySelector("use")?.setAttribute("href", isPaused ? "#i-play" : "#i-pause");
}

export function showStatus({ info, hash, isWarmingUp }: Frame, speed: number): void {
  const counted = (count: number, noun: string) =>
    `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
  const parts = [counted(info.agents, "agent")];
  if (hash) parts.push(`step ${formatCount(info.steps)}`, `hash ${hash}`);
  else parts.push(counted(info.threads, "thread"));
  if (!hash && isWarmingUp) parts.push("warming up");
  else if (!hash && speed < 0.85) parts.push(`${Math.max(speed, 0.1).toFixed(1)}× speed`);
  const text = parts.join(" · ");
  if (byId("status").textContent !== text) byId("status").textContent = text;
}
