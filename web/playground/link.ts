// A link is `#NAME` for a built-in scene, or `#NAME:DATA`, where DATA is the scene's text,
// compressed as by zlib, in base64url. Browsers do not send this part to the server.

import { LIMITS } from "./limits.js";

export interface Link {
  name: string;
  /** Absent for a built-in scene. */
  text?: string;
}

const BROKEN = "This link is broken. Perhaps part of it was cut off.";
const TOO_LARGE = `This link's scene is over the limit of ${LIMITS.sceneBytes / 1000} kB.`;

/** What is safe in an address, a title and a file's name. */
export function safeName(name: string): string {
  return name.replace(/[^\w-]+/g, "-").slice(0, 40) || "scene";
}

export async function encodeLink(name: string, text: string): Promise<string> {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `${safeName(name)}:${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function decodeLink(fragment: string): Promise<Link> {
  if (fragment.length > 2 * LIMITS.sceneBytes) throw new Error(TOO_LARGE);
  const [, name, data] = /^([\w-]{1,40})(?:(?::|%3A)([\w-]*))?$/i.exec(fragment) ?? [];
  if (name === undefined) throw new Error(BROKEN);
  if (data === undefined) return { name };
  const text = await inflate(data).catch(() => {
    throw new Error(BROKEN);
  });
  if (text === undefined) throw new Error(TOO_LARGE);
  return { name, text };
}

/** Stops at the limit, as a short link can expand a thousandfold. */
async function inflate(data: string): Promise<string | undefined> {
  const base64 = data.replaceAll("-", "+").replaceAll("_", "/");
  const bytes = Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
  const reader = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .getReader();
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let text = "";
  for (let size = 0; ; ) {
    const { done, value } = await reader.read();
    if (done) return text + decoder.decode();
    size += value.length;
    if (size > LIMITS.sceneBytes) return reader.cancel().then(() => undefined);
    text += decoder.decode(value, { stream: true });
  }
}
