// CodeMirror, behind the few calls that the page needs. Offsets count UTF-16 units.

import { history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  type KeyBinding,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import { hasCrashed, saveText } from "./crash";
import { highlighting, type Names, setNames } from "./highlight";
import { editingKeys } from "./keys";

interface Markup {
  diagnostics: Diagnostic[];
  /** Null while the text cannot be read; the last colours then stay. */
  names: Names | null;
}

/** A step lights no more lines than this. */
const LIT_LINES = 300;
/** A function that starts within this many lines is near the top of its text. */
const NEAR_TOP = 10;
/** A lit line that is fewer pixels than this from the bottom of the editor counts as out of view. */
const BOTTOM_MARGIN = 60;
const setLit = StateEffect.define<[number, number]>();

function lit(doc: Text, from: number, to: number): DecorationSet {
  if (from >= to) return Decoration.none;

  const first = doc.lineAt(from);
  const last = doc.lineAt(to);
  const ranges: Range<Decoration>[] = [];
  for (let line = first.number; line <= Math.min(last.number, first.number + LIT_LINES); line++) {
    ranges.push(Decoration.line({ class: "lit-line" }).range(doc.line(line).from));
  }
  const isPartOfLine = first.number === last.number && first.text.trim().length > to - from + 1;
  if (isPartOfLine) ranges.push(Decoration.mark({ class: "lit-span" }).range(from, to));
  return Decoration.set(ranges, true);
}

const litField = StateField.define<DecorationSet>({
  create: (): DecorationSet => Decoration.none,
  update(value, transaction): DecorationSet {
    const span = transaction.effects.find((effect) => effect.is(setLit))?.value;
    if (span) return lit(transaction.newDoc, span[0], span[1]);
    return transaction.docChanged ? Decoration.none : value;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Whether a change takes out half of the text or more, as pasting over it does. One keystroke's deletion does not. */
function replacesMost(update: ViewUpdate): boolean {
  let removed = 0;
  update.changes.iterChangedRanges((from, to): void => {
    removed += to - from;
  });
  return removed > 2 && 2 * removed >= update.startState.doc.length;
}

function leave(view: EditorView): boolean {
  view.contentDOM.blur();
  return true;
}

const KEYS: KeyBinding[] = [{ key: "Escape", run: leave }, ...editingKeys, ...historyKeymap];

export class Editor {
  private readonly view: EditorView;
  private isJustPasted = false;

  constructor(
    parent: Element,
    label: string,
    doc: string,
    onChange: (text: string, replaces: boolean) => void,
    onPoint: (offset: number) => void,
  ) {
    let pointed = -1;
    const point = (offset: number): void => {
      if (offset !== pointed && !hasCrashed()) onPoint(offset);
      pointed = offset;
    };

    this.view = new EditorView({
      parent,
      doc,
      extensions: [
        lineNumbers(),
        history(),
        keymap.of(KEYS),
        label === "Program" ? placeholder("Paste a program, or pick an example.") : [],
        highlighting,
        litField,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({
          "aria-label": label,
          "aria-description": "Tab indents, and Escape leaves the editor.",
          tabindex: "0",
        }),
        EditorView.updateListener.of((update): void => {
          if (!update.docChanged) return;
          const text = update.state.doc.toString();
          const isPaste = update.transactions.some((each) => each.isUserEvent("input.paste"));
          this.isJustPasted = isPaste && (replacesMost(update) || update.startState.doc.length === 0);
          if (!hasCrashed()) onChange(text, replacesMost(update));
          else if (label === "Program") saveText(text);
        }),
        EditorView.domEventObservers({
          mousemove: (event, view): void => point(view.lineBlockAtHeight(event.clientY - view.documentTop).from),
          mouseleave: (): void => point(-1),
        }),
      ],
    });
  }

  private clamp(offset: number): number {
    return Math.min(offset, this.view.state.doc.length);
  }

  load(text: string): void {
    const changes = { from: 0, to: this.view.state.doc.length, insert: text };
    this.view.dispatch({
      changes,
      selection: { anchor: 0 },
      scrollIntoView: true,
      annotations: isolateHistory.of("full"),
    });
    this.isJustPasted = true;
  }

  mark(json: string): void {
    const { diagnostics, names }: Markup = JSON.parse(json);
    const placed = diagnostics.map((each) => ({ ...each, from: this.clamp(each.from), to: this.clamp(each.to) }));
    this.view.dispatch(setDiagnostics(this.view.state, placed), { effects: names ? setNames.of(names) : [] });
  }

  light(from: number, to: number, scroll: boolean): void {
    this.view.dispatch({ effects: setLit.of([this.clamp(from), this.clamp(to)]) });
    if (!scroll || from >= to || this.view.hasFocus) return;
    // CodeMirror's own scrolling would move the page as well, which on a phone hides the graph.
    this.view.requestMeasure({
      key: this,
      read(view): number | undefined {
        const { top } = view.lineBlockAt(Math.min(from, view.state.doc.length));
        const { scrollTop, clientHeight } = view.scrollDOM;
        const isInView = top >= scrollTop && top <= scrollTop + clientHeight - BOTTOM_MARGIN;
        return isInView ? undefined : top - clientHeight / 3;
      },
      write(top, view): void {
        if (top !== undefined) view.scrollDOM.scrollTop = top;
      },
    });
  }

  showAfterPaste(offset: number): void {
    if (!this.isJustPasted) return;
    this.isJustPasted = false;
    // A function near the top is shown with what stands above it.
    const start = this.view.state.doc.lineAt(this.clamp(offset)).number <= NEAR_TOP ? 0 : this.clamp(offset);
    this.view.dispatch({ effects: EditorView.scrollIntoView(start, { y: start === 0 ? "nearest" : "start" }) });
  }

  destroy(): void {
    this.view.destroy();
  }

  visit(offset: number): void {
    this.view.dispatch({ selection: { anchor: this.clamp(offset) }, scrollIntoView: true });
    this.view.focus();
  }
}
