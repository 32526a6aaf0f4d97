import { App } from "./app.js";
import type { Embedded } from "./client.js";
import { reloadIsolated } from "./isolation.js";
import { byId, messageOf } from "./ui/dom.js";
import { notify } from "./ui/notices.js";

async function main(): Promise<void> {
  const data = document.getElementById("embedded")?.textContent;
  const embedded: Embedded | undefined = data ? JSON.parse(data) : undefined;
  if (!embedded && (await reloadIsolated())) return;
  await new App(embedded).start();
}

main().catch((error: unknown) => {
  byId("loading").hidden = true;
  notify("error", messageOf(error));
});
