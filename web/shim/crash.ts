// A panic traps the WebAssembly for good. The editor is script, so it lives on, and keeps the draft from then on.

import { clearLink, isBorrowed } from "./link";

const DRAFT = "phiscope.draft";

let crashed = false;

export function hasCrashed(): boolean {
  return crashed;
}

export function saveText(text: string): void {
  // What came from a link is not the draft.
  if (isBorrowed()) return;

  const old: { text?: string } = JSON.parse(sessionStorage.getItem(DRAFT) ?? '{"version":2}');
  const json = JSON.stringify({ ...old, text });
  sessionStorage.setItem(DRAFT, json);
  // The shared draft may be another tab's program.
  if (JSON.parse(localStorage.getItem(DRAFT) ?? "{}").text === old.text) localStorage.setItem(DRAFT, json);
  // A reload would open the address, which nothing brings up to date any more.
  clearLink();
}

function report(error: unknown): void {
  // A trap is a RuntimeError, and running out of stack is a RangeError.
  if (crashed || !(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) return;
  crashed = true;
  const notice = document.createElement("p");
  notice.className = "crash";
  notice.role = "alert";
  notice.textContent =
    "phiscope has stopped because of a fault of its own. Your text is kept, and you can still edit and copy it. " +
    "Reload the page to go on.";
  document.body.prepend(notice);
}

export function watchForCrashes(): void {
  addEventListener("error", (event: ErrorEvent) => report(event.error));
  addEventListener("unhandledrejection", (event: PromiseRejectionEvent) => report(event.reason));
}
