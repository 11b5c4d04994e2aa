// Puts the page together. It holds no parsing logic: every answer comes from a command of the engine.
import { element, find, notify } from "./dom";
import { Lane } from "./engine/lane";
import { FIRST_EXAMPLE } from "./examples";
import { fromFragment, loadSaved, save } from "./keeping";
import { Sidebar } from "./sidebar";
import { setUpToolbar } from "./toolbar";
import { replaceWork } from "./undo";
import { CnfView } from "./views/cnf";
import { PracticeView } from "./views/practice";
import { QuestionsView } from "./views/questions";
import { TableView } from "./views/table";
import { TreesView } from "./views/trees";
import type { View } from "./views/view";
import { grammarOf, Store, type Tab, TABS } from "./work";

function setUpTabs(store: Store): void {
  const lane = new Lane();
  const views: Record<Tab, View> = {
    Table: new TableView(store, lane),
    Trees: new TreesView(store, lane),
    CNF: new CnfView(store, lane),
    Practice: new PracticeView(store, lane),
    Questions: new QuestionsView(store, lane),
  };
  const tabs = TABS.map((tab) => {
    const control = element("button", { type: "button", role: "tab", id: `tab-${tab}` }, tab);
    control.onclick = () => store.update({ tab });
    const panel = element("div", { role: "tabpanel", id: `panel-${tab}` }, views[tab].root);
    control.setAttribute("aria-controls", panel.id);
    panel.setAttribute("aria-labelledby", control.id);
    find("#tabs").append(control);
    find("#panels").append(panel);
    return { tab, control, panel };
  });
  find("#tabs").onkeydown = (event) => {
    const at = TABS.indexOf(store.work.tab);
    const target = { ArrowLeft: at - 1, ArrowRight: (at + 1) % TABS.length, Home: 0, End: -1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    tabs.at(target)?.control.focus();
    tabs.at(target)?.control.click();
  };

  let shown: { view: View; subject: string } | undefined;
  store.watch((work) => {
    for (const { tab, control, panel } of tabs) {
      control.ariaSelected = String(tab === work.tab);
      control.tabIndex = tab === work.tab ? 0 : -1;
      panel.hidden = tab !== work.tab;
    }
    const view = views[work.tab];
    const subject = grammarOf(work) + JSON.stringify(view.dependsOn(work));
    if (shown?.view === view && shown.subject === subject) return;
    if (shown?.view !== view) shown?.view.leave?.();
    shown = { view, subject };
    view.show();
  });
}

function offerCancel(): void {
  const cancel = find("#cancel");
  Lane.onSlowChange = () => (cancel.hidden = Lane.slow.size === 0);
  cancel.onclick = () => [...Lane.slow].forEach((lane) => lane.cancel());
}

function keepSaved(store: Store): void {
  const opened = store.work;
  let warned = false;
  store.watch((work) => {
    if (work === opened || save(work) || warned) return;
    warned = true;
    notify("This browser will not store your work, so it will not survive a reload. Copy a link to keep it.");
  });
}

async function followLink(store: Store): Promise<void> {
  const fragment = location.hash;
  if (fragment === "") return;
  // Or a reload would bring the link back over later edits.
  history.replaceState(null, "", location.pathname + location.search);
  try {
    const work = await fromFragment(fragment);
    if (loadSaved()) replaceWork(store, work, "Opened the work in this link, in place of yours.");
    else store.update(work);
  } catch (error) {
    notify((error as Error).message, " Your saved work is unchanged.");
  }
}

const store = new Store(loadSaved() ?? FIRST_EXAMPLE);
offerCancel();
new Sidebar(store);
setUpTabs(store);
setUpToolbar(store);
keepSaved(store);
addEventListener("hashchange", () => void followLink(store));
void followLink(store);
