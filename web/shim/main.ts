// What the Rust side calls, as the global `phiscope`. `web/src/shim.rs` declares it.

import { watchForCrashes } from "./crash";

export { Editor } from "./editor";
export { readLink, writeLink } from "./link";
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

export function prefersDark(): boolean {
  return matchMedia("(prefers-color-scheme: dark)").matches;
}

watchForCrashes();
