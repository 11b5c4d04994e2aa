// Questions about the grammar as a whole. The two searches may take seconds, so they wait to be asked.
import { button, div, element, failureIn, report } from "../dom";
import { Editor } from "../editor";
import { html, onGrammar, withFile } from "../engine/commands";
import { Lane } from "../engine/lane";
import type { Request } from "../engine/protocol";
import type { Store } from "../work";
import type { View } from "./view";

const SENTENCES = 12;
const CONFLICTS = 3;

class Question {
  readonly answer = element("div", { className: "answer", ariaLive: "polite" });

  constructor(private readonly lane = new Lane()) {}

  ask(request: Request): void {
    this.answer.replaceChildren(element("p", { className: "hint" }, "Working…"));
    this.lane.start(
      async (run) => this.answer.replaceChildren(report(await html(run, request), 4)),
      failureIn(this.answer),
    );
  }

  forget(): void {
    this.lane.stop();
    this.answer.replaceChildren();
  }
}

function section(title: string, ...content: HTMLElement[]): HTMLElement {
  return element("section", { ariaLabel: title }, element("h3", {}, title), ...content);
}

export class QuestionsView implements View {
  readonly root: HTMLElement;
  private readonly properties: Question;
  private readonly sentences = new Question();
  private readonly ambiguity = new Question();
  private readonly comparison = new Question();
  private draws = 0;

  constructor(
    private readonly store: Store,
    lane: Lane,
  ) {
    this.properties = new Question(lane);
    this.sentences.answer.classList.add("sentences");
    const editorPlace = div("second-editor");
    const editor = new Editor(editorPlace, "Second grammar", (otherGrammar) => store.update({ otherGrammar }));
    store.watch((work, changed) => {
      if (!changed.has("otherGrammar")) return;
      editor.setText(work.otherGrammar);
      this.comparison.forget();
    });
    this.root = div(
      "questions-view",
      section(
        "Which sentences does it have?",
        div(
          "controls",
          button("Shortest", () => this.listSentences(false)),
          button("At random", () => this.listSentences(true)),
        ),
        this.sentences.answer,
      ),
      section(
        "Is it ambiguous?",
        button("Look for a sentence with two trees", () => this.ambiguity.ask(onGrammar(store.work, "ambiguity", {}))),
        this.ambiguity.answer,
      ),
      section(
        "Does another grammar have the same language?",
        editorPlace,
        button("Compare", () => this.compare()),
        this.comparison.answer,
      ),
      section("What kind of grammar is it?", this.properties.answer),
    );
  }

  dependsOn(): unknown {
    return null;
  }

  show(): void {
    this.leave();
    this.properties.ask(onGrammar(this.store.work, "info", { conflicts: CONFLICTS }));
    this.listSentences(false);
  }

  leave(): void {
    for (const question of [this.sentences, this.ambiguity, this.comparison]) question.forget();
  }

  private listSentences(random: boolean): void {
    this.sentences.ask(
      onGrammar(this.store.work, "generate", { count: SENTENCES, random, seed: random && ++this.draws }),
    );
  }

  /** The second grammar is in the format of the first. */
  private compare(): void {
    const { work } = this.store;
    const name = `second ${work.fileName}`;
    this.comparison.ask(withFile(onGrammar(work, "compare", {}, [name]), name, work.otherGrammar));
  }
}
