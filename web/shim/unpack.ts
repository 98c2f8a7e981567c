// The WebAssembly is shipped as xz, by `crates/xtask/src/pack.rs`.

import { XzReadableStream } from "xz-decompress";

export async function unpack(address: string): Promise<Response> {
  const { body } = await fetch(address);
  return new Response(body && new XzReadableStream(body), { headers: { "Content-Type": "application/wasm" } });
}
