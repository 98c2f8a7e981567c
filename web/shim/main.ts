// What the Rust side calls, as the global `phiscope`. `web/src/shim.rs` declares it.

import { watchForCrashes } from "./crash";
import { currentLink } from "./link";

export { Editor } from "./editor";
export { save } from "./files";
export { embedded, readLink, writeLink } from "./link";
export { settle } from "./motion";
export { parts, start } from "./parts";

export function copy(text: string, done: (succeeded: boolean) => void): void {
  // Without a secure origin there is no clipboard at all, which must count as a refusal too.
  Promise.resolve()
    .then(() => navigator.clipboard.writeText(text))
    .then(
      () => done(true),
      () => done(false),
    );
}

export async function share(done: (link: string | undefined, isCopied: boolean) => void): Promise<void> {
  const link = await currentLink();
  if (link) copy(link, (isCopied) => done(link, isCopied));
  else done(undefined, false);
}

export function prefersDark(): boolean {
  return matchMedia("(prefers-color-scheme: dark)").matches;
}

watchForCrashes();
