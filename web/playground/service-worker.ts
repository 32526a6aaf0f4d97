// Adds the headers of cross-origin isolation to the site's files. It stores nothing.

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

addEventListener("fetch", (event) => {
  const { request } = event as FetchEvent;
  // Only documents and workers need them.
  if (request.destination === "document" || request.destination === "worker") {
    (event as FetchEvent).respondWith(isolated(request));
  }
});

export {};
