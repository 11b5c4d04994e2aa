// The CYK table: filled split by split, or whole, with the reasons for a chosen cell.
import { button, div, element, failureIn, labelled, report, setAvailable } from "../dom";
import { asSentence, html, onInput, readableTable, tableOptions } from "../engine/commands";
import type { Lane, Run } from "../engine/lane";
import type { CellWork, ExplainedTable, Span } from "../engine/protocol";
import { currentInput, type Store, type Work } from "../work";
import { cellKey, convertedGrammar, Pyramid, setText } from "./pyramid";
import { describeStep, listSteps, sourcesOf, type Step } from "./steps";
import type { View } from "./view";

const STEP_MS = 1100;

export class TableView implements View {
  private readonly backButton = button("Back", () => this.seek(this.position - 1));
  private readonly playButton = button("Play", () => this.togglePlay(), "primary");
  private readonly stepButton = button("Step", () => this.seek(this.isFinished() ? 0 : this.position + 1));
  private readonly slider = element("input", {
    type: "range",
    ariaLabel: "Step",
    oninput: () => this.seek(this.slider.valueAsNumber),
  });
  private readonly counter = element("span", { className: "counter" });
  private readonly inCnf = element("input", {
    type: "checkbox",
    onchange: () => this.store.update({ tableInCnf: this.inCnf.checked }),
  });
  private readonly cnfChoice = labelled("Convert to CNF first", this.inCnf);
  private readonly controls = div(
    "controls",
    this.backButton,
    this.playButton,
    this.stepButton,
    this.slider,
    this.counter,
    this.cnfChoice,
  );
  private readonly picture = div("picture");
  private readonly verdict = element("p", { className: "verdict" });
  private readonly detail = element("div", { className: "detail", ariaLive: "polite" });
  private readonly converted = div("");
  readonly root = div("table-view", this.controls, this.converted, this.picture, this.verdict, this.detail);

  private table?: ExplainedTable;
  private pyramid?: Pyramid<HTMLButtonElement>;
  private steps: Step[] = [];
  /** The step that is shown, or the number of steps once the table is whole. */
  private position = 0;
  private chosen?: Span;
  private timer?: number;

  constructor(
    private readonly store: Store,
    private readonly lane: Lane,
  ) {}

  dependsOn(work: Work): unknown {
    return [currentInput(work), tableOptions(work)];
  }

  show(): void {
    const { work } = this.store;
    this.pause();
    this.inCnf.checked = work.tableInCnf;
    // Until the new table is here, the old one stays in sight but does not react.
    this.table = undefined;
    this.lane.start(
      async (run) => {
        const table = await readableTable<ExplainedTable>(run, work, { ...tableOptions(work), explain: true });
        this.take(table);
        this.cnfChoice.hidden = table.rules_outside_cnf.length === 0 && !work.tableInCnf;
        await this.explainChosen(run);
      },
      (error) => {
        if (!this.table) this.clear();
        failureIn(this.detail)(error);
      },
    );
  }

  leave(): void {
    this.pause();
  }

  private clear(): void {
    this.pyramid = undefined;
    this.controls.hidden = !this.store.work.tableInCnf;
    for (const part of [this.converted, this.picture, this.verdict]) part.replaceChildren();
  }

  private take(table: ExplainedTable): void {
    this.table = table;
    this.steps = listSteps(table);
    this.position = this.steps.length;
    this.slider.max = String(this.steps.length);
    this.chosen = table.cells.at(-1);
    this.controls.hidden = false;
    this.converted.replaceChildren(convertedGrammar(table));
    if (this.pyramid?.tokens.length === table.tokens.length) {
      this.pyramid.setTokens(table.tokens);
    } else {
      this.pyramid = new Pyramid(table.tokens, (span) => this.makeCell(span));
      this.picture.replaceChildren(table.tokens.length > 0 ? this.pyramid.root : "The empty word has no table.");
    }
    this.paint();
  }

  private makeCell(span: Span): HTMLButtonElement {
    const cell = button("", () => this.choose(span));
    cell.onkeydown = (event) => {
      const next = this.pyramid?.neighbour(span, event.key);
      if (!next) return;
      event.preventDefault();
      next.focus();
      next.click();
    };
    return cell;
  }

  private isFinished(): boolean {
    return this.position === this.steps.length;
  }

  private choose(span: Span): void {
    this.chosen = span;
    this.seek(this.steps.length);
  }

  private async explainChosen(run: Run): Promise<void> {
    const { work } = this.store;
    const options = this.chosen && { ...tableOptions(work), cell: cellKey(this.chosen), "no-triangle": true };
    this.detail.replaceChildren(options ? report(await html(run, onInput(work, "table", options))) : "");
  }

  private seek(position: number): void {
    this.pause();
    this.moveTo(position);
  }

  private moveTo(position: number): void {
    if (!this.table) return;
    this.position = Math.max(0, position);
    this.paint();
    const step = this.steps[this.position];
    if (step) {
      this.lane.stop();
      this.detail.replaceChildren(describeStep(this.table, step));
    } else {
      this.pause();
      this.lane.start((run) => this.explainChosen(run), failureIn(this.detail));
    }
  }

  private togglePlay(): void {
    if (this.timer !== undefined) return this.pause();
    this.playButton.textContent = "Pause";
    this.timer = window.setInterval(() => this.moveTo(this.position + 1), STEP_MS);
    this.moveTo(this.isFinished() ? 0 : this.position + 1);
  }

  private pause(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.playButton.textContent = "Play";
  }

  private paint(): void {
    const { table, pyramid } = this;
    if (!table || !pyramid) return;
    const step = this.steps[this.position];
    const focus = step?.cell ?? this.chosen;
    const lights = new Map<string, string>(
      step
        ? sourcesOf(step).map(([span, side]) => [cellKey(span), side])
        : table.used.map((span) => [cellKey(span), "used"]),
    );
    const filled = step ? table.cells.indexOf(step.cell) : table.cells.length;
    table.cells.forEach((cell, index) => {
      const control = pyramid.at(cell);
      if (!control) return;
      const symbols = index < filled ? cell.symbols : index === filled ? step?.symbols : undefined;
      const isFocus = focus !== undefined && cellKey(focus) === cellKey(cell);
      const text = symbols ? this.cellText(cell, symbols) : "";
      if (control.textContent !== text) control.textContent = text;
      control.className = `cell ${lights.get(cellKey(cell)) ?? ""} ${symbols?.length ? "" : "empty"} ${symbols ? "" : "waiting"}`;
      control.ariaLabel = `Cell ${cellKey(cell)}: ${symbols ? setText(symbols) : "not filled yet"}`;
      control.ariaCurrent = String(isFocus);
      control.tabIndex = isFocus ? 0 : -1;
    });
    pyramid.tokens.forEach((token, i) => {
      const side = step?.split && (i < step.split.at ? "left" : "right");
      token.className = focus && focus.start <= i && i < focus.end ? `token covered ${side ?? ""}` : "token";
    });
    this.paintControls(table);
  }

  private cellText(cell: CellWork, symbols: string[]): string {
    const weights = this.table?.log_probs?.[cell.end - cell.start - 1]?.[cell.start];
    if (symbols.length === 0) return "∅";
    if (!weights || (!this.isFinished() && this.steps[this.position]?.cell === cell)) return symbols.join(", ");
    return symbols
      .map((symbol, i) => `${symbol}\u00a0${Number(Math.exp(weights[i] ?? -Infinity).toPrecision(3))}`)
      .join("\n");
  }

  private paintControls(table: ExplainedTable): void {
    const finished = this.isFinished();
    this.slider.value = String(this.position);
    this.counter.textContent = finished ? `${this.steps.length} steps` : `${this.position + 1} of ${this.steps.length}`;
    setAvailable(this.backButton, this.position > 0);
    const word = table.accepted ? "accepted" : "rejected";
    const reason = table.error ? asSentence(table.error.message) : "One tree uses the shaded cells.";
    const hint = table.tokens.length > 0 ? ` ${reason} Choose a cell to see why it holds what it holds.` : "";
    this.verdict.replaceChildren(...(finished ? [element("b", { className: word }, asSentence(word)), hint] : []));
  }
}
