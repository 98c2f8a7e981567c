// The address bar. A link is `#v=3&p=DATA&step=N`, where DATA is the JSON of a draft, deflated, in URL-safe base64.

const VERSION = "3";
/** The most characters of DATA, and the most bytes that they may stand for. */
const DATA_LIMIT = 200_000;
const JSON_LIMIT = 4_000_000;
/** Browsers refuse to change the address very often. */
const DELAY_MS = 350;
/** The key, in the tab's own storage, of what the page showed when it was left. */
const LATEST = "phiscope.latest";

/** What the address is to say once it is next written. */
interface Wanted {
  json: string;
  step: number;
  isOwn: boolean;
  isNewEntry: boolean;
}

/** An address with no link in it has neither field. */
interface Decoded {
  json?: string;
  fault?: "newer" | "large" | "damaged";
}

let wanted: Wanted | undefined;
/** The last that was asked for, which may still be waiting its turn. */
let latest: Wanted | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
/** Compressing takes time, so changes to the address wait their turn here. */
let queue: Promise<void> = Promise.resolve();
/** The last draft that was compressed. Stepping changes the address but not the draft. */
let packed = { json: "", data: Promise.resolve("") };

/** Gives DATA, which is empty if the draft is too large for a link. */
async function pack(json: string): Promise<string> {
  // A UTF-16 unit takes up to three bytes in UTF-8.
  if (json.length > JSON_LIMIT / 3) return "";

  const stream = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return data.length > DATA_LIMIT ? "" : data.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(data: string): Promise<Decoded> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      size += chunk.length;
      if (size > JSON_LIMIT) controller.error(new RangeError());
      else controller.enqueue(chunk);
    },
  });

  try {
    const binary = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (each) => each.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    return { json: await new Response(stream).text() };
  } catch {
    return { fault: size > JSON_LIMIT ? "large" : "damaged" };
  }
}

async function decode(fields: URLSearchParams): Promise<Decoded> {
  const data = fields.get("p") ?? "";
  if (!fields.has("v") && !fields.has("p")) return {};
  if (Number(fields.get("v")) > Number(VERSION)) return { fault: "newer" };
  if (data.length > DATA_LIMIT) return { fault: "large" };
  return unpack(data);
}

/**
 * Keeps what was last on screen, for the page that a reload brings. The address may not say that yet, and Firefox
 * reloads the address as it was a moment before this. The frames of a page share one storage, so they keep nothing.
 */
function keepLatest(): void {
  try {
    if (latest && self === top) sessionStorage.setItem(LATEST, JSON.stringify([location.href, latest]));
  } catch {
    // There is no storage, or no room in it. The address is at most a moment out of date.
  }
  // If the address changes while a reload is under way, the page may come back without the mark of being the viewer's own.
  forget();
}

function takeLatest(): Wanted | undefined {
  if (self !== top) return undefined;
  try {
    const [address, kept]: [string?, Wanted?] = JSON.parse(sessionStorage.getItem(LATEST) ?? "[]");
    sessionStorage.removeItem(LATEST);
    const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    return visit?.type === "reload" || address === location.href ? kept : undefined;
  } catch {
    return undefined;
  }
}

/** What the last page of this tab showed, until the first reading of the address takes it. */
let inherited = takeLatest();

function forget(): void {
  clearTimeout(timer);
  timer = undefined;
  wanted = undefined;
  latest = undefined;
}

export function clearLink(): void {
  forget();
  if (location.hash) history.replaceState(history.state, "", location.pathname + location.search);
}

/** An entry of the history is the viewer's own if this page made it from their draft, and not from somebody's link. */
export async function readLink(
  done: (json: string | undefined, fault: string | undefined, step: number, isOwn: boolean) => void,
): Promise<void> {
  forget();
  const kept = inherited;
  inherited = undefined;
  if (kept) return done(kept.json, undefined, kept.step, kept.isOwn);

  const fields = new URLSearchParams(location.hash.slice(1));
  const step = Math.max(0, Number(fields.get("step")) || 0);
  const isOwn = history.state === "own";

  const { json, fault } = await decode(fields);
  done(json, fault, step, isOwn);
}

/** Brings the address up to date. Gives it, or nothing if the program is too large for a link. */
async function flushLink(): Promise<string | undefined> {
  const now = wanted;
  clearTimeout(timer);
  timer = undefined;
  if (!now) return location.href;

  if (packed.json !== now.json) packed = { json: now.json, data: pack(now.json) };
  const data = await packed.data;
  const address = new URL(location.href);
  address.hash = data ? `v=${VERSION}&p=${data}&step=${now.step}` : "";

  // Something else may be wanted by the time that the compression ends.
  if (wanted === now) {
    const mark = now.isOwn ? "own" : "link";
    // An embedded page leaves the history to the page around it.
    if (now.isNewEntry && address.href !== location.href && self === top) history.pushState(mark, "", address);
    else history.replaceState(mark, "", address);
    now.isNewEntry = false;
  }
  return data ? address.href : undefined;
}

export function writeLink(json: string, step: number, isOwn: boolean, isNewEntry: boolean): void {
  const next = { json, step, isOwn, isNewEntry };
  latest = next;
  queue = queue.then(async () => {
    // The entry that is left must have its last state, for going back to it.
    if (isNewEntry && timer !== undefined) await flushLink();

    next.isNewEntry ||= wanted?.isNewEntry ?? false;
    wanted = next;
    timer ??= setTimeout(flushLink, isNewEntry ? 0 : DELAY_MS);
  });
}

export function currentLink(): Promise<string | undefined> {
  return queue.then(flushLink);
}

export function embedded(): string | undefined {
  return new URLSearchParams(location.search).get("embed") ?? undefined;
}

// Safari on a phone sends only the second of these.
addEventListener("beforeunload", keepLatest);
addEventListener("pagehide", keepLatest);
