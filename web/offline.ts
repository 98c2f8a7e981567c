// The service worker. `xtask pack` puts the lists of a release before it, so each release has a worker of its own.
//
// Every file but the page has a hash in its name and is served from the cache. The page comes from the network when
// it can, and so brings a new release at once.

declare const RELEASE: string;
declare const FILES: string[];

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const worker = self as unknown as {
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
  addEventListener(kind: string, listener: (event: WorkerEvent) => void): void;
};
const HOME = new URL(".", location.href).href;
/** Several copies of the site may share an origin, and so its caches. */
const CACHE = `${HOME} ${RELEASE}`;
/** How long to wait for the network before showing the cached page. */
const TIMEOUT_MS = 4000;

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  // Not every host serves the page at the address of its folder. Others redirect to that, and a navigation cannot be
  // answered with a response that was redirected, so this keeps a copy.
  const page = await fetch("index.html", { cache: "no-cache" });
  if (!page.ok) throw new Error(`index.html: ${page.status}`);
  await cache.put(HOME, new Response(page.body, page));
  await cache.addAll(FILES);
  await worker.skipWaiting();
}

async function activate(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(`${HOME} `) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function respond(request: Request, isPage: boolean): Promise<Response> {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(isPage ? HOME : request);
  if (!kept) return fetch(request);
  if (!isPage) return kept;

  const late = new Promise<Response>((resolve) => setTimeout(resolve, TIMEOUT_MS, kept));
  // A host that is down for repairs, or between two releases, answers with an error page of its own.
  const fresh = fetch(request, { cache: "no-cache" }).then((response) => (response.status >= 400 ? kept : response));
  return Promise.race([fresh.catch(() => kept), late]);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const file = event.request.url.replace(/[?#].*/, "").replace(HOME, "");
  const isPage = file === "" || file === "index.html";
  if (isPage || FILES.includes(file)) event.respondWith(respond(event.request, isPage));
});
