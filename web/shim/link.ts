// The address bar. A link is `#v=1&p=DATA&step=N`, where DATA is the JSON of `draft.rs`, deflated, in URL-safe base64.

const VERSION = "1";
/** The most characters of DATA, and the most bytes that they may stand for. */
const DATA_LIMIT = 200_000;
const JSON_LIMIT = 4_000_000;
/** Browsers refuse to change the address very often. */
const DELAY_MS = 350;

interface Wanted {
  json: string;
  step: number;
  isOwn: boolean;
  isNewEntry: boolean;
}

let wanted: Wanted | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let queue: Promise<void> = Promise.resolve();
let packed: [string, Promise<string>] = ["", Promise.resolve("")];

async function pack(json: string): Promise<string> {
  if (json.length > JSON_LIMIT / 3) return "";
  const stream = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return data.length > DATA_LIMIT ? "" : data.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(data: string): Promise<string> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      size += chunk.length;
      if (size > JSON_LIMIT) controller.error(new RangeError());
      else controller.enqueue(chunk);
    },
  });
  const bytes = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
  return new Response(stream)
    .text()
    .catch(() => Promise.reject(size > JSON_LIMIT ? new RangeError() : new TypeError()));
}

async function decode(fields: URLSearchParams): Promise<[string | undefined, string | undefined]> {
  const data = fields.get("p") ?? "";
  if (!fields.has("v") && !fields.has("p")) return [undefined, undefined];
  if (Number(fields.get("v")) > Number(VERSION)) return [undefined, "newer"];
  if (data.length > DATA_LIMIT) return [undefined, "large"];
  return unpack(data).then(
    (json) => [json, undefined],
    (error: unknown) => [undefined, error instanceof RangeError ? "large" : "damaged"],
  );
}

/** An entry of the history is the viewer's own if this page made it from their draft, and not from somebody's link. */
export function readLink(
  done: (json: string | undefined, fault: string | undefined, step: number, isOwn: boolean) => void,
): void {
  const [fields, isOwn] = [new URLSearchParams(location.hash.slice(1)), history.state === "own"];
  wanted = undefined;
  decode(fields).then(([json, fault]) => done(json, fault, Math.max(0, Number(fields.get("step")) || 0), isOwn));
}

/** Brings the address up to date. Gives it, or nothing if the program is too large for a link. */
async function flushLink(): Promise<string | undefined> {
  const now = wanted;
  clearTimeout(timer);
  timer = undefined;
  if (!now) return location.href;
  if (packed[0] !== now.json) packed = [now.json, pack(now.json)];
  const [data, address] = [await packed[1], new URL(location.href)];
  address.hash = data && `v=${VERSION}&p=${data}&step=${now.step}`;
  if (wanted === now) {
    // An embedded page leaves the history to the page around it.
    const isPushed = now.isNewEntry && address.href !== location.href && self === top;
    history[isPushed ? "pushState" : "replaceState"](now.isOwn ? "own" : "link", "", address);
    now.isNewEntry = false;
  }
  return data ? address.href : undefined;
}

export function writeLink(json: string, step: number, isOwn: boolean, isNewEntry: boolean): void {
  const write = (): void => {
    wanted = { json, step, isOwn, isNewEntry: isNewEntry || (wanted?.isNewEntry ?? false) };
    timer ??= setTimeout(flushLink, isNewEntry ? 0 : DELAY_MS);
  };
  // The entry that is left must have its last state, for going back to it.
  queue = queue.then(() => (isNewEntry && timer !== undefined ? flushLink() : undefined)).then(write);
}

export function currentLink(): Promise<string | undefined> {
  return queue.then(flushLink);
}

export function embedded(): string | undefined {
  return new URLSearchParams(location.search).get("embed") ?? undefined;
}

// If the address changes while a reload is under way, the page may come back without the mark of being the viewer's own.
addEventListener("beforeunload", () => {
  clearTimeout(timer);
  [wanted, timer] = [undefined, undefined];
});
