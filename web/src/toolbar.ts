// Examples, files, links and exports.
import { button, element, find, notify, textField } from "./dom";
import { onGrammar, onInput, outputOf } from "./engine/commands";
import { Lane } from "./engine/lane";
import type { Request } from "./engine/protocol";
import { EXAMPLES } from "./examples";
import { toFragment } from "./keeping";
import { tableOptions } from "./views/table";
import type { Store, Work } from "./work";

const MAX_FILE_BYTES = 8 << 20;

const EXPORTS: [label: string, fileName: string, request: (work: Work) => Request][] = [
  ["Table as SVG", "table.svg", (work) => onInput(work, "table", { ...tableOptions(work), format: "svg" })],
  ["Tree as SVG", "tree.svg", (work) => onInput(work, "parse", { format: "svg" })],
  [
    "Worked table as LaTeX",
    "table.tex",
    (work) => onInput(work, "table", { ...tableOptions(work), explain: true, format: "latex" }),
  ],
  ["Tree as LaTeX", "tree.tex", (work) => onInput(work, "parse", { format: "latex" })],
  [
    "CNF steps as LaTeX",
    "cnf.tex",
    (work) => onGrammar(work, "cnf", { steps: true, order: work.order, format: "latex" }),
  ],
  ["Grammar for JFLAP", "grammar.jff", (work) => onGrammar(work, "convert", { to: "jflap" })],
];

/** For a change that would lose what the user typed: it offers the way back. */
export function replaceWork(store: Store, changes: Partial<Work>, message: string, earlier = store.work): void {
  store.update(changes);
  const restore = () => replaceWork(store, earlier, "Your earlier work is back.");
  notify(message, " ", button("Undo", restore, "link"));
}

async function readText(file: File): Promise<string> {
  if (file.size > MAX_FILE_BYTES) throw new Error(`${file.name} is over 8 MB; use the command line for it.`);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8, and open it again.`);
  }
}

/** A BitPar grammar comes with its .lex file. */
async function openFiles(store: Store, files: File[]): Promise<void> {
  const lexicon = files.find(({ name }) => name.endsWith(".lex"));
  const grammar = files.find((file) => file !== lexicon);
  if (!grammar && !lexicon) return;
  try {
    const changes: Partial<Work> = { lexicon: lexicon ? await readText(lexicon) : "" };
    if (grammar) Object.assign(changes, { grammar: await readText(grammar), fileName: grammar.name, format: "auto" });
    replaceWork(store, changes, `Opened ${(grammar ?? lexicon)?.name}.`);
  } catch (error) {
    notify((error as Error).message);
  }
}

function acceptFiles(store: Store): void {
  const picker = find<HTMLInputElement>("#file");
  find("#open").onclick = () => picker.click();
  picker.onchange = () => {
    void openFiles(store, [...(picker.files ?? [])]);
    picker.value = "";
  };
  // Captured, or the editor would paste the file where it lands.
  const intercept = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") void openFiles(store, [...event.dataTransfer.files]);
  };
  addEventListener("dragover", intercept, true);
  addEventListener("drop", intercept, true);
}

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

function download(fileName: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  element("a", { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}

function offerExports(store: Store): void {
  const menu = find<HTMLDetailsElement>("#export");
  const lane = new Lane();
  const close = () => {
    menu.open = false;
    find("#export summary").focus();
  };
  for (const [label, fileName, makeRequest] of EXPORTS) {
    const start = () => {
      close();
      lane.start(
        async (run) => download(fileName, outputOf(await run({ ...makeRequest(store.work), standalone: true }))),
        (error) => notify("Nothing was exported. ", error.message),
      );
    };
    find("#export > div").append(button(label, start, "quiet"));
  }
  menu.onkeydown = ({ key }) => (key === "Escape" ? close() : undefined);
  addEventListener("click", ({ target }) => (menu.open &&= menu.contains(target as Node)));
}

export function setUpToolbar(store: Store): void {
  offerExamples(store);
  acceptFiles(store);
  offerExports(store);
  find("#share").onclick = () => share(store.work);
}
