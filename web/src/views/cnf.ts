// The way to Chomsky normal form, a pass at a time.
import { button, div, element, failureIn, labelled, options, report, textField } from "../dom";
import { html, onGrammar } from "../engine/commands";
import type { Lane } from "../engine/lane";
import type { Store, Work } from "../work";
import type { View } from "./view";

const ORDERS = { default: "BIN before DEL", sipser: "Sipser", hopcroft: "Hopcroft, Motwani and Ullman", own: "My own" };
const OWN_ORDER = "start,del,unit,term,bin,clean";

/** Cuts the engine's report at its headings, of which the first is the title. */
function cutIntoPasses(whole: HTMLElement): { label: string; page: HTMLElement }[] {
  const passes = [{ label: "Grammar", page: div("report") }];
  for (const child of [...whole.children].slice(1)) {
    if (child.tagName === "H3") passes.push({ label: child.textContent.replace(/:.*/, ""), page: div("report") });
    passes.at(-1)?.page.append(child);
  }
  return passes;
}

export class CnfView implements View {
  private readonly order = element("select", { onchange: () => this.pickOrder() }, ...options(ORDERS));
  private readonly ownOrder = textField({
    ariaLabel: "Passes, in order",
    size: 32,
    oninput: () => this.store.update({ order: this.ownOrder.value }),
  });
  private readonly stops = element("div", { className: "controls stops", role: "group", ariaLabel: "Passes" });
  private readonly page = div("pass");
  readonly root = div("cnf-view", div("controls", labelled("Order", this.order), this.ownOrder), this.stops, this.page);

  private current = 0;

  constructor(
    private readonly store: Store,
    private readonly lane: Lane,
  ) {}

  dependsOn(work: Work): unknown {
    return work.order;
  }

  show(): void {
    const { work } = this.store;
    const isOwn = !Object.hasOwn(ORDERS, work.order) || document.activeElement === this.ownOrder;
    this.order.value = isOwn ? "own" : work.order;
    this.ownOrder.hidden = !isOwn;
    if (this.ownOrder.value !== work.order) this.ownOrder.value = work.order;
    this.lane.start(
      async (run) =>
        this.offer(
          cutIntoPasses(report(await html(run, onGrammar(work, "cnf", { steps: true, order: work.order })), 2)),
        ),
      (error) => {
        this.stops.replaceChildren();
        failureIn(this.page)(error);
      },
    );
  }

  private pickOrder(): void {
    this.store.update({ order: this.order.value === "own" ? OWN_ORDER : this.order.value });
  }

  private offer(passes: { label: string; page: HTMLElement }[]): void {
    const turnTo = (index: number) => {
      this.current = index;
      buttons.forEach((control, i) => (control.ariaPressed = String(i === index)));
      this.page.replaceChildren(passes[index]?.page ?? "");
    };
    const buttons = passes.map(({ label }, index) => button(label, () => turnTo(index)));
    this.stops.replaceChildren(...buttons);
    turnTo(Math.min(this.current, passes.length - 1));
  }
}
