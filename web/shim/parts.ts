// Loads the WebAssembly. `web/split.ts` makes its two parts, and `crates/xtask/src/pack.rs` packs the first with xz.

import { XzReadableStream } from "xz-decompress";

type Init = (options: { module_or_path: Response }) => Promise<WebAssembly.Exports>;

let first: WebAssembly.Exports | undefined;
let address = "";
let early: ArrayBuffer | undefined;
let isLoaded = false;

function instantiate(bytes: BufferSource): void {
  if (!isLoaded && first) new WebAssembly.Instance(new WebAssembly.Module(bytes), { parts: first });
  isLoaded = true;
}

/** What the first part imports. A stub cannot wait, so if it is called before the second part has come, nor can this. */
export const parts = {
  load(): void {
    if (early) {
      instantiate(early);
      return;
    }
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.overrideMimeType("text/plain; charset=x-user-defined");
    try {
      request.send();
      instantiate(Uint8Array.from(request.responseText, (each) => each.charCodeAt(0)));
    } catch {
      throw new WebAssembly.RuntimeError("the second part could not be loaded");
    }
  },
};

/** The single file has the whole module in `packed`, and no `rest`. */
export async function start(init: Init, packed: string, rest?: string): Promise<void> {
  const { body } = await fetch(packed);
  address = rest ?? "";
  const ignore = (): void => {};
  const fetchRest = async (): Promise<ArrayBuffer> => (await fetch(address)).arrayBuffer();
  // After the first visit it costs nothing, and a blocking request may not reach the cache when offline.
  if (rest && navigator.serviceWorker?.controller) early = await fetchRest().catch(() => undefined);
  first = await init({
    module_or_path: new Response(body && new XzReadableStream(body), {
      headers: { "Content-Type": "application/wasm" },
    }),
  });
  if (!rest) return;
  // A failure here costs nothing yet: the page runs, and `load` tries again when it must.
  const touched = new Promise((resolve) => {
    for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, resolve, { once: true, capture: true });
  });
  touched.then(async () => instantiate(early ?? (await fetchRest()))).catch(ignore);
  navigator.serviceWorker?.register("offline.js").catch(ignore);
}
