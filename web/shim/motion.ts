// What follows a step and needs to know where things ended up on screen.

const FLIGHT_MS = 520;

let pending = 0;

/** Scrolls a panel, and not the page, just far enough to show `item`. */
function reveal(item: Element): void {
  const pane = item.closest(".scroll");
  if (!pane) return;
  const [inner, outer] = [item.getBoundingClientRect(), pane.getBoundingClientRect()];
  const top = outer.top + (pane.querySelector("thead")?.clientHeight ?? 0);
  pane.scrollTop += Math.min(Math.max(0, inner.bottom - outer.bottom), inner.top - top);
  pane.scrollLeft += Math.min(Math.max(0, inner.right - outer.right), inner.left - outer.left);
}

function fly(source: Element, target: Element): void {
  const [from, to] = [source.getBoundingClientRect(), target.getBoundingClientRect()];
  const flyer = document.createElement("div");
  flyer.className = "flyer";
  flyer.ariaHidden = "true";
  flyer.append(...source.cloneNode(true).childNodes);
  document.body.append(flyer);
  const at = (box: DOMRect): string => `${box.left}px ${box.top}px`;
  const path: Keyframe[] = [{ translate: at(from) }, { opacity: 1, offset: 0.85 }, { translate: at(to), opacity: 0 }];
  flyer.animate(path, { duration: FLIGHT_MS, easing: "ease-in-out" }).onfinish = (): void => flyer.remove();
}

export function settle(flies: boolean): void {
  cancelAnimationFrame(pending);
  pending = requestAnimationFrame(() => {
    document.querySelector(".flyer")?.remove();
    document.querySelectorAll(".scroll .current").forEach(reveal);
    const source = document.querySelector(".stack.current li .top");
    const target = document.querySelector(".arriving");
    // A view that is gliding would take the target away in mid-flight.
    const still = !document.querySelector(".flow .stage")?.getAnimations().length;
    if (flies && still && source && target && !matchMedia("(prefers-reduced-motion: reduce)").matches)
      fly(source, target);
  });
}
