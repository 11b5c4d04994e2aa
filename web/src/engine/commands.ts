// Commands on the user's work, with their options named as on the command line.
import { currentInput, type Work } from "../work";
import type { Run } from "./lane";
import { type Reply, type Request, Status } from "./protocol";

// In characters.
const SHORT_INPUT = 40;
const SHORT_GRAMMAR = 1000;

/** True is a flag; false and undefined leave the option out. */
export type Options = Record<string, string | number | boolean | undefined>;

export function request(command: string, operands: string[], options: Options, files: Request["files"] = []): Request {
  const args: Request["args"] = operands.map((operand) => ["", operand]);
  for (const [name, value] of Object.entries(options)) {
    if (value !== false && value !== undefined) args.push([name, value === true ? "" : String(value)]);
  }
  return { command, args, files, standalone: false };
}

export function onGrammar(work: Work, command: string, options: Options, operands: string[] = []): Request {
  const files: Request["files"] = [
    [work.fileName, work.grammar],
    [work.fileName.replace(/(\.[^.]*)?$/, ".lex"), work.lexicon],
  ];
  const from = work.format === "auto" ? undefined : work.format;
  return request(command, [work.fileName, ...operands], { from, ...options }, files);
}

export function onInput(work: Work, command: string, options: Options): Request {
  return onGrammar(work, command, options, [currentInput(work)]);
}

export function tableOptions(work: Work): Options {
  return work.tableInCnf ? { cnf: true, order: work.order } : {};
}

/** For `parse`: the tree that is shown, without its derivation. */
export function treeOptions(work: Work): Options {
  return { skip: work.tree, draw: true, cnf: work.besideCnf, order: work.besideCnf && work.order };
}

export function derivationOptions(work: Work): Options {
  return { derivation: work.derivation !== "none" && work.derivation };
}

export function withFile(base: Request, name: string, text: string): Request {
  return { ...base, files: [...base.files, [name, text]] };
}

export function asSentence(message: string): string {
  return message.charAt(0).toUpperCase() + message.slice(1) + (/[.?]$/.test(message) ? "" : ".");
}

/** Throws the command's error if it gave no answer. */
export function outputOf(reply: Reply): string {
  if (reply.status <= Status.no && reply.output !== "") return reply.output;
  const error = reply.diagnostics.findLast(({ severity }) => severity === "error") ?? reply.diagnostics.at(-1);
  throw new Error(error ? asSentence(error.message) : "There is nothing to show.");
}

function withOption(base: Request, name: string, value: string): Request {
  return { ...base, args: [...base.args, [name, value]] };
}

export async function json<T>(run: Run, base: Request): Promise<T> {
  return JSON.parse(outputOf(await run(withOption(base, "json", "")))) as T;
}

export async function html(run: Run, base: Request): Promise<string> {
  return outputOf(await run(withOption(base, "format", "html")));
}

/** The JSON of `table`, which sets no bound of its own; the drawn table refuses at once what is too large to read. */
export async function readableTable<T>(run: Run, work: Work, options: Options): Promise<T> {
  const isSurelySmall = currentInput(work).length <= SHORT_INPUT && work.grammar.length <= SHORT_GRAMMAR;
  if (!isSurelySmall && (await run(onInput(work, "table", { ...options, explain: false }))).status === Status.limit) {
    throw new Error("This table is too large to draw. Choose a shorter input.");
  }
  return json<T>(run, onInput(work, "table", options));
}
