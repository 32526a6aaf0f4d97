// Copy link, and the Download menu.

import { encodeLink } from "../link.js";
import type { Player } from "../player.js";
import { byId, element, messageOf, onClick } from "./dom.js";
import { notify } from "./notices.js";

/** In player.html. scripts/web_site.py puts it there. */
const LINK_PLACEHOLDER = "%LINK%";
const VIDEO_TYPES = ["video/mp4;codecs=avc1", "video/webm;codecs=vp9", "video/webm", "video/mp4"];
const MAX_VIDEO_SECONDS = 120;

/** The scene to share, with any typing applied. */
type Current = () => Promise<{ name: string; text: string }>;

function save(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function copyLink(current: Current): Promise<void> {
  const link = current().then(async ({ name, text }) => {
    history.replaceState(null, "", `#${await encodeLink(name, text)}`);
    return location.href;
  });
  try {
    // Safari allows a copy only during the click, so it is given a promise of the text.
    const text = link.then((href) => new Blob([href], { type: "text/plain" }));
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    notify("done", "Link copied. It holds the whole scene.", { seconds: 4 });
  } catch {
    await link;
    notify("done", "The link is in the address bar. Copy it from there.", { seconds: 8 });
  }
}

function recordVideo(player: Player, name: string): void {
  const mimeType =
    globalThis.MediaRecorder && VIDEO_TYPES.find((type) => MediaRecorder.isTypeSupported(type));
  if (!mimeType) throw new Error("This browser cannot record video.");
  const stream = player.canvas.captureStream();
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: 12e6 });
  const [start, stop] = [byId("save-video"), byId("stop-recording")];
  const timer = setTimeout(() => recorder.stop(), 1000 * MAX_VIDEO_SECONDS);
  const show = (isRecording: boolean) => {
    [start.hidden, stop.hidden, player.keepsSize] = [isRecording, !isRecording, isRecording];
    player.refresh();
  };
  recorder.ondataavailable = ({ data }) => {
    if (data.size > 0) save(data, `${name}.${mimeType.includes("mp4") ? "mp4" : "webm"}`);
    else notify("error", "The recording was too short to hold a frame.");
  };
  recorder.onstop = () => {
    clearTimeout(timer);
    for (const track of stream.getTracks()) track.stop();
    show(false);
  };
  stop.onclick = () => recorder.stop();
  recorder.start();
  show(true);
}

async function savePage(name: string, text: string): Promise<void> {
  const response = await fetch("player.html");
  if (!response.ok) throw new Error(`Cannot load player.html: status ${response.status}.`);
  // A link has only letters, digits and "-_:", so the scene cannot add markup.
  const page = (await response.text()).replace(
    `"${LINK_PLACEHOLDER}"}`,
    `"${await encodeLink(name, text)}"}`,
  );
  save(new Blob([page], { type: "text/html" }), `${name}.html`);
}

export function setUpSharing(player: Player, current: Current): void {
  const [opener, menu] = [byId("open-downloads"), byId("downloads")];
  const showMenu = (isShown: boolean) => {
    [menu.hidden, opener.ariaExpanded] = [!isShown, String(isShown)];
  };
  addEventListener("click", ({ target }) =>
    showMenu(opener.contains(target as Node) && menu.hidden),
  );
  addEventListener("keydown", ({ key }) => key === "Escape" && showMenu(false));

  const showError = (error: unknown) => notify("error", messageOf(error));
  const offer = (id: string, action: (name: string, text: string) => unknown) =>
    onClick(id, () =>
      current()
        .then(({ name, text }) => action(name, text))
        .catch(showError),
    );
  onClick("copy-link", () => copyLink(current).catch(showError));
  offer("save-scene", (name, text) =>
    save(new Blob([text], { type: "application/toml" }), `${name}.toml`),
  );
  offer("save-picture", (name) => {
    player.draw(); // The browser keeps a drawing only until it has shown it.
    player.canvas.toBlob((blob) => blob && save(blob, `${name}.png`));
  });
  offer("save-video", (name) => recordVideo(player, name));
  offer("save-page", savePage);
}
