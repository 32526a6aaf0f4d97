// Threads need cross-origin isolation. On a host that does not send its headers, a service worker
// adds them, which takes one reload.

const TRIED = "shoal-isolation-tried";
const PATIENCE_MS = 2000;

/** Returns whether the page is about to reload. */
export async function reloadIsolated(): Promise<boolean> {
  try {
    if (crossOriginIsolated || window !== top || sessionStorage.getItem(TRIED)) return false;
    sessionStorage.setItem(TRIED, "yes");
    const ready = navigator.serviceWorker
      .register("service-worker.js")
      .then(() => navigator.serviceWorker.ready);
    if (
      !(await Promise.race([ready, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]))
    ) {
      return false;
    }
    location.reload();
    return true;
  } catch {
    return false; // Private windows and plain HTTP have no service workers, and so one thread.
  }
}
