// The user's work: what survives a reload, and what a link holds.

export const TABS = ["Table", "Trees", "CNF", "Practice", "Questions"] as const;
export type Tab = (typeof TABS)[number];

export const FORMATS = {
  auto: "Auto format",
  textbook: "Textbook",
  nltk: "NLTK",
  abnf: "ABNF",
  ebnf: "W3C EBNF",
  "iso-ebnf": "ISO EBNF",
  gbnf: "GBNF",
  yacc: "yacc",
  jflap: "JFLAP",
  bitpar: "BitPar",
};

export const DERIVATIONS = { left: "leftmost", right: "rightmost", none: "none" };

export interface Work {
  grammar: string;
  /** Its extension decides the format, if that is "auto". */
  fileName: string;
  format: string;
  lexicon: string;
  inputs: string[];
  selected: number;
  tab: Tab;
  /** Of the passes to CNF. */
  order: string;
  tableInCnf: boolean;
  /** Which of the input's trees is shown, from 0. */
  tree: number;
  besideCnf: boolean;
  derivation: string;
  otherGrammar: string;
  /** The practice table, by "length,start". */
  answers: Record<string, string>;
}

export const BLANK: Work = {
  grammar: "",
  fileName: "grammar.txt",
  format: "auto",
  lexicon: "",
  inputs: [""],
  selected: 0,
  tab: "Table",
  order: "default",
  tableInCnf: false,
  tree: 0,
  besideCnf: false,
  derivation: "left",
  otherGrammar: "",
  answers: {},
};

const GRAMMAR_FIELDS = ["grammar", "fileName", "format", "lexicon"] as const;

/** All that decides the grammar, as one value to compare. */
export function grammarOf(work: Work): string {
  return JSON.stringify(GRAMMAR_FIELDS.map((key) => work[key]));
}

export function currentInput(work: Work): string {
  return work.inputs[work.selected] ?? "";
}

/** Throws unless `data`, which came from a link or from storage, is work. */
export function validated(data: unknown): Work {
  const given = data as Record<string, unknown>;
  const fields = Object.entries(BLANK).map(([key, usual]) => {
    const value = given[key] ?? usual;
    if (typeof value !== typeof usual || Array.isArray(value) !== Array.isArray(usual)) throw new Error(key);
    return [key, value];
  });
  const work = Object.fromEntries(fields) as Work;
  const sound =
    typeof given.grammar === "string" &&
    [...work.inputs, ...Object.values(work.answers)].every((text) => typeof text === "string") &&
    work.inputs[work.selected] !== undefined &&
    TABS.includes(work.tab) &&
    Number.isSafeInteger(work.tree) &&
    work.tree >= 0 &&
    Object.hasOwn(DERIVATIONS, work.derivation) &&
    Object.hasOwn(FORMATS, work.format);
  if (!sound) throw new Error("not a playground's work");
  return work;
}

/** `changed` has the fields that differ from before. */
type Listener = (work: Work, changed: Set<keyof Work>) => void;

export class Store {
  private readonly listeners: Listener[] = [];

  constructor(public work: Work) {}

  /** It is called at once, as if everything had changed. */
  watch(listener: Listener): void {
    this.listeners.push(listener);
    listener(this.work, new Set(Object.keys(BLANK) as (keyof Work)[]));
  }

  update(changes: Partial<Work>): void {
    const before = this.work;
    this.work = { ...before, ...changes };
    // Answers, and the number of a tree, belong to one grammar and one input.
    if (grammarOf(this.work) !== grammarOf(before) || currentInput(this.work) !== currentInput(before)) {
      this.work.answers = changes.answers ?? {};
      this.work.tree = changes.tree ?? 0;
    }
    const keys = Object.keys(BLANK) as (keyof Work)[];
    const changed = new Set(keys.filter((key) => this.work[key] !== before[key]));
    if (changed.size > 0) for (const listener of this.listeners) listener(this.work, changed);
  }
}

export function grammarChanged(changed: Set<keyof Work>): boolean {
  return GRAMMAR_FIELDS.some((key) => changed.has(key));
}
