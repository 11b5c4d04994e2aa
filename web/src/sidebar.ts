// The grammar and the inputs, whose verdicts follow each key press.
import { button, element, failureIn, find, options, report, textField } from "./dom";
import { Editor } from "./editor";
import { asSentence, html, onGrammar } from "./engine/commands";
import { Lane } from "./engine/lane";
import type { Diagnostic, Verdict } from "./engine/protocol";
import { FORMATS, grammarChanged, type Store, type Work } from "./work";

const MAX_MESSAGES = 20;

class InputRow {
  readonly item: HTMLLIElement;
  readonly field: HTMLInputElement;
  private readonly choice: HTMLInputElement;
  private readonly verdict = element("output");
  private readonly reason = element("small");

  constructor(store: Store, index: number, onRemove: () => void) {
    const name = `input ${index + 1}`;
    const select = () => store.update({ selected: index });
    this.choice = element("input", { type: "radio", name: "shown", ariaLabel: `Show ${name}`, onchange: select });
    this.field = textField({
      ariaLabel: `Input ${index + 1}`,
      placeholder: "ε",
      onclick: select,
      oninput: () => store.update({ inputs: store.work.inputs.with(index, this.field.value), selected: index }),
    });
    const remove = Object.assign(button("×", onRemove, "quiet"), { ariaLabel: `Remove ${name}` });
    this.item = element("li", {}, this.choice, this.field, this.verdict, remove, this.reason);
  }

  show(text: string, selected: boolean): void {
    if (this.field.value !== text) this.field.value = text;
    this.choice.checked = selected;
  }

  judge(verdict: Verdict | undefined): void {
    const known = verdict?.accepted !== undefined;
    this.verdict.className = known ? (verdict.accepted ? "accepted" : "rejected") : "";
    this.verdict.textContent = this.verdict.className || "–";
    const reason = verdict?.error?.message ?? verdict?.failure;
    this.reason.textContent = reason ? asSentence(reason) : "";
  }
}

export class Sidebar {
  private readonly editor: Editor;
  private readonly format = find<HTMLSelectElement>("#format");
  private readonly asRead = find<HTMLDetailsElement>("#as-read");
  private readonly verdictLane = new Lane();
  private readonly asReadLane = new Lane();
  private readonly rows: InputRow[] = [];

  constructor(private readonly store: Store) {
    this.editor = new Editor(find("#editor"), "Grammar", (grammar) => store.update({ grammar }));
    this.format.append(...options(FORMATS));
    this.format.onchange = () => store.update({ format: this.format.value });
    this.asRead.ontoggle = () => this.showAsRead();
    find("#add-input").onclick = () => {
      store.update({ inputs: [...store.work.inputs, ""], selected: store.work.inputs.length });
      this.rows.at(-1)?.field.focus();
    };
    store.watch((work, changed) => {
      this.showInputs(work);
      if (grammarChanged(changed) || changed.has("inputs")) this.check(work);
      if (!grammarChanged(changed)) return;
      this.editor.setText(work.grammar);
      this.format.value = work.format;
      this.showAsRead();
    });
  }

  private showInputs({ inputs, selected }: Work): void {
    while (this.rows.length > inputs.length) this.rows.pop()?.item.remove();
    while (this.rows.length < inputs.length) {
      const index = this.rows.length;
      const row = new InputRow(this.store, index, () => this.remove(index));
      this.rows.push(row);
      find("#inputs").append(row.item);
    }
    inputs.forEach((text, index) => this.rows[index]?.show(text, index === selected));
  }

  private remove(index: number): void {
    const { inputs, selected } = this.store.work;
    const rest = inputs.length > 1 ? inputs.toSpliced(index, 1) : [""];
    this.store.update({ inputs: rest, selected: Math.min(selected - (index < selected ? 1 : 0), rest.length - 1) });
    this.rows[Math.min(index, rest.length - 1)]?.field.focus();
  }

  private check(work: Work): void {
    this.verdictLane.start(
      async (run) => {
        const { output, diagnostics } = await run(onGrammar(work, "check", { json: true }, work.inputs));
        const verdicts = output.split("\n").map((line) => (line ? (JSON.parse(line) as Verdict) : undefined));
        this.rows.forEach((row, index) => row.judge(verdicts[index]));
        this.showMessages(
          work,
          diagnostics.filter(({ file }) => output === "" || (file ?? work.fileName) === work.fileName),
        );
      },
      (error) => this.rows.forEach((row) => row.judge({ failure: error.message })),
    );
  }

  private showMessages(work: Work, diagnostics: Diagnostic[]): void {
    this.editor.mark(diagnostics.filter(({ file }) => file === work.fileName));
    const items = diagnostics.slice(0, MAX_MESSAGES).map(({ severity, line, message }) => {
      const lead = element("b", {}, line ? `${severity}, line ${line}: ` : `${severity}: `);
      return element("li", { className: severity }, lead, message);
    });
    find("#messages").replaceChildren(...items);
  }

  private showAsRead(): void {
    if (!this.asRead.open) return;
    const place = find("#as-read > div");
    this.asReadLane.start(async (run) => {
      place.replaceChildren(report(await html(run, onGrammar(this.store.work, "convert", {}))));
    }, failureIn(place));
  }
}
