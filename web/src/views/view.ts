import type { Work } from "../work";

/** The content of a tab. */
export interface View {
  readonly root: HTMLElement;
  /** Beside the grammar. `show` is called again whenever this changes. */
  dependsOn(work: Work): unknown;
  show(): void;
  /** Stops what should not go on once the view is out of sight. */
  leave?(): void;
}
