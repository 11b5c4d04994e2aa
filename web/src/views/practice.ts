// An empty table to fill in, marked by `cyk table --check`.
import { button, div, element, failureIn, textField } from "../dom";
import { json, onInput, readableTable, request, tableOptions, withFile } from "../engine/commands";
import type { Lane } from "../engine/lane";
import type { Marking, Span, Table } from "../engine/protocol";
import { replaceWork } from "../undo";
import { BLANK, currentInput, type Store, type Work } from "../work";
import { cellKey, convertedGrammar, Pyramid, setText } from "./pyramid";
import type { View } from "./view";

const ANSWER_FILE = "your table";

export class PracticeView implements View {
  private readonly picture = div("picture");
  private readonly result = element("div", { className: "detail", ariaLive: "polite" });
  private readonly hint = element("p", { className: "hint" });
  readonly root = div(
    "practice-view",
    div(
      "controls",
      button("Check", () => this.check(), "primary"),
      button("Clear", () => this.clear()),
      button("New exercise", () => this.newExercise()),
    ),
    this.hint,
    this.picture,
    this.result,
  );

  private pyramid?: Pyramid<HTMLInputElement>;
  private rightCells: Table["table"] = [];

  constructor(
    private readonly store: Store,
    private readonly lane: Lane,
  ) {
    store.watch(({ answers }, changed) => {
      if (!changed.has("answers")) return;
      for (const [key, { control }] of this.pyramid?.cells ?? []) {
        if (control.value !== (answers[key] ?? "")) control.value = answers[key] ?? "";
      }
    });
  }

  dependsOn(work: Work): unknown {
    return [currentInput(work), tableOptions(work)];
  }

  show(): void {
    const { work } = this.store;
    this.pyramid = undefined;
    this.result.replaceChildren();
    const grammar = work.tableInCnf ? "the grammar in CNF" : "the grammar";
    this.hint.textContent = `Fill in the table for ${grammar}, from the bottom row up. Type A,C or AC for a set, and - for ∅.`;
    this.lane.start(async (run) => {
      const table = await readableTable<Table>(run, work, tableOptions(work));
      if (table.tokens.length === 0) throw new Error("The empty word has no table. Choose another input.");
      this.rightCells = table.table;
      this.pyramid = new Pyramid(table.tokens, (span) => this.makeCell(span));
      this.picture.replaceChildren(convertedGrammar(table), this.pyramid.root);
    }, failureIn(this.picture));
  }

  private makeCell(span: Span): HTMLInputElement {
    const key = cellKey(span);
    const field = textField({
      className: "cell",
      size: 5,
      ariaLabel: `Cell ${key}`,
      value: this.store.work.answers[key] ?? "",
    });
    field.oninput = () => {
      this.unmark(field);
      this.store.update({ answers: { ...this.store.work.answers, [key]: field.value } });
    };
    field.onkeydown = ({ key: pressed }) => {
      if (pressed === "Enter") this.check();
      if (pressed === "ArrowUp" || pressed === "ArrowDown") this.pyramid?.neighbour(span, pressed)?.focus();
    };
    return field;
  }

  private unmark(field: HTMLInputElement): void {
    field.className = "cell";
    field.ariaInvalid = null;
  }

  private clear(): void {
    this.store.update({ answers: {} });
    this.pyramid?.cells.forEach(({ control }) => this.unmark(control));
    this.result.replaceChildren();
  }

  /** With the top cell last. A blank cell is filled in rightly, so that it takes no blame for the cells above it. */
  private answerFile(pyramid: Pyramid<HTMLInputElement>): string {
    const cellText = ({ span, control }: { span: Span; control: HTMLInputElement }) => {
      const right = this.rightCells[span.end - span.start - 1]?.[span.start] ?? [];
      const symbols = control.value.trim() || right.join(", ");
      return `{${symbols.replace(/[{}"“”]/g, "")}}${span.end === pyramid.tokens.length ? "\n" : "\t"}`;
    };
    return [...pyramid.cells.values()].map(cellText).join("");
  }

  private check(): void {
    const { pyramid } = this;
    const { work } = this.store;
    if (!pyramid) return;
    const marking = onInput(work, "table", { ...tableOptions(work), check: ANSWER_FILE, layout: "pyramid" });
    this.lane.start(async (run) => {
      this.showMarks(pyramid, await json<Marking>(run, withFile(marking, ANSWER_FILE, this.answerFile(pyramid))));
    }, failureIn(this.result));
  }

  /** A blank cell is not answered yet, so it is not marked and its answer is not given away. */
  private showMarks(pyramid: Pyramid<HTMLInputElement>, { wrong_cells }: Marking): void {
    const faults = new Map(wrong_cells.map((wrong) => [cellKey(wrong), wrong]));
    const notes: HTMLElement[] = [];
    let answered = 0;
    for (const [key, { control }] of pyramid.cells) {
      this.unmark(control);
      if (control.value.trim() === "") continue;
      answered++;
      const wrong = faults.get(key);
      const mark = wrong ? (wrong.mistake === "consequence" ? "follows" : "mistaken") : "correct";
      control.classList.add(mark);
      control.ariaInvalid = String(wrong !== undefined);
      if (wrong)
        notes.push(
          element(
            "li",
            { className: mark },
            element("b", {}, `(${key}) should be ${setText(wrong.expected)}. `),
            wrong.explanation,
          ),
        );
    }
    const blank = pyramid.cells.size - answered;
    const score = `${answered - notes.length} right, ${notes.length} wrong${blank > 0 ? `, ${blank} still blank` : ""}.`;
    const isPerfect = blank === 0 && notes.length === 0;
    this.result.replaceChildren(
      element(
        "p",
        {},
        element("b", { className: isPerfect ? "accepted" : "" }, isPerfect ? "Every cell is right." : score),
      ),
      element("ul", { className: "marks" }, ...notes),
    );
  }

  private newExercise(): void {
    this.lane.start(async (run) => {
      const { grammar, input, seed } = await json<{ grammar: string; input: string; seed: number }>(
        run,
        request("exercise", [], {}),
      );
      replaceWork(
        this.store,
        { ...BLANK, grammar: grammar.trimEnd(), inputs: [input], tab: "Practice" },
        `Opened exercise ${seed}.`,
      );
    }, failureIn(this.result));
  }
}
