// Opens grammar files, picked or dropped.
import { find, notify } from "./dom";
import { replaceWork } from "./undo";
import type { Store, Work } from "./work";

const MAX_FILE_BYTES = 8 << 20;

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

export function acceptFiles(store: Store): void {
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
