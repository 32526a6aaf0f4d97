// Adds the headers of cross-origin isolation to the playground's page and workers. It stores nothing.

interface FetchEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

async function isolated(request: Request): Promise<Response> {
  const response = await fetch(request);
  if (response.status === 0) return response; // a redirect, which cannot be changed
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, {
    status: response.status,
    statusText: response.statusText,
    headers,
  });
}

/** Other pages in the same folder are left alone. */
const NEEDING = ["./", "index.html", "worker.js", "shoal-engine.js"].map(
  (name) => new URL(name, location.href).pathname,
);

addEventListener("fetch", (event) => {
  const { request } = event as FetchEvent;
  if (NEEDING.includes(new URL(request.url).pathname)) {
    (event as FetchEvent).respondWith(isolated(request));
  }
});

export {};
