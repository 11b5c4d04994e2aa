// Replacing the user's work without losing it.
import { button, notify } from "./dom";
import type { Store, Work } from "./work";

/** For a change that would lose what the user typed: it offers the way back. */
export function replaceWork(store: Store, changes: Partial<Work>, message: string, earlier = store.work): void {
  store.update(changes);
  const restore = () => replaceWork(store, earlier, "Your earlier work is back.");
  notify(message, " ", button("Undo", restore, "link"));
}
