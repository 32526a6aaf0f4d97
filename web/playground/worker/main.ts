// Runs the page's calls on a session, one at a time and in order.

import type { Reply } from "../protocol.js";
import { Session } from "./session.js";

const session = new Session();
let queue = Promise.resolve();

async function answer([method, values]: [keyof Session, unknown[]]): Promise<Reply> {
  try {
    return { result: await Reflect.apply(session[method], session, values) };
  } catch (error) {
    // After a trap or a stack overflow, the engine's memory cannot be trusted.
    const isFatal = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
    return { error: error instanceof Error ? error.message : String(error), isFatal };
  }
}

self.onmessage = ({ data }) => {
  queue = queue.then(async () => postMessage(await answer(data)));
};
