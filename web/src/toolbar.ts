// Examples, files, links and exports.
import { find, notify, textField } from "./dom";
import { EXAMPLES } from "./examples";
import { offerExports } from "./exports";
import { acceptFiles } from "./files";
import { toFragment } from "./keeping";
import { replaceWork } from "./undo";
import type { Store, Work } from "./work";

function offerExamples(store: Store): void {
  const menu = find<HTMLSelectElement>("#examples");
  menu.append(new Option("Examples", ""), ...Object.keys(EXAMPLES).map((name) => new Option(name)));
  let own = store.work;
  menu.onchange = () => {
    const example = EXAMPLES[menu.value];
    if (example) replaceWork(store, example, `Opened the example “${menu.value}”.`, own);
  };
  store.watch((work) => {
    if (work.grammar === EXAMPLES[menu.value]?.grammar) return;
    menu.value = "";
    own = work;
  });
}

async function share(work: Work): Promise<void> {
  const link = location.href.replace(/#.*/, "") + (await toFragment(work));
  const field = textField({ value: link, readOnly: true, ariaLabel: "Link", onfocus: () => field.select() });
  try {
    await navigator.clipboard.writeText(link);
    notify("Copied. The link holds all your work: ", field);
  } catch {
    notify("Copy this link, which holds all your work: ", field);
  }
}

export function setUpToolbar(store: Store): void {
  offerExamples(store);
  acceptFiles(store);
  offerExports(store);
  find("#share").onclick = () => share(store.work);
}
