// A worker that does one task at a time. A new task cancels the one before it.
import wasmUrl from "@engine/cyk.wasm?url";
import type { Reply, Request } from "./protocol";

export type Run = (request: Request) => Promise<Reply>;

/** A cancelled command may take this long to end by itself, which is cheaper than a new worker. */
const GRACE_MS = 100;
const SLOW_MS = 400;

// Compiled once, so that replacing a worker costs only its start.
const compiled = fetch(wasmUrl)
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

class Superseded extends Error {}

export class Lane {
  /** Those that have kept the user waiting. */
  static readonly slow = new Set<Lane>();
  static onSlowChange: () => void = () => undefined;

  private worker?: Worker;
  private current?: { fail: (error: Error) => void };
  private idle: Promise<unknown> = Promise.resolve();
  private abandonCommand?: () => void;

  /** `fail` is told if the task throws or the user cancels it, but not if a later task takes its place. */
  start(task: (run: Run) => Promise<void>, fail: (error: Error) => void): void {
    this.stop();
    const ticket = { fail };
    this.current = ticket;
    const timer = setTimeout(() => this.current === ticket && this.setSlow(true), SLOW_MS);
    task((request) => this.run(request, ticket))
      .catch((error: Error) => this.current === ticket && fail(error))
      .finally(() => {
        clearTimeout(timer);
        if (this.current === ticket) this.stop();
      });
  }

  stop(): void {
    this.current = undefined;
    this.setSlow(false);
    const abandon = this.abandonCommand;
    if (abandon) setTimeout(() => this.abandonCommand === abandon && abandon(), GRACE_MS);
  }

  cancel(): void {
    this.current?.fail(new Error("Cancelled."));
    this.stop();
  }

  private setSlow(slow: boolean): void {
    if (slow) Lane.slow.add(this);
    else Lane.slow.delete(this);
    Lane.onSlowChange();
  }

  private run(request: Request, ticket: object): Promise<Reply> {
    const requireCurrent = () => {
      if (this.current !== ticket) throw new Superseded();
    };
    const reply = this.idle.then(async () => {
      const module = await compiled;
      requireCurrent();
      const answer = await this.send(module, request).finally(() => (this.abandonCommand = undefined));
      requireCurrent();
      return answer;
    });
    this.idle = reply.catch(() => undefined);
    return reply;
  }

  private send(module: WebAssembly.Module, request: Request): Promise<Reply> {
    const worker = this.worker ?? new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    if (!this.worker) worker.postMessage(module);
    this.worker = worker;
    const discard = () => {
      worker.terminate();
      this.worker = undefined;
    };
    return new Promise((resolve, reject) => {
      this.abandonCommand = () => {
        discard();
        reject(new Superseded());
      };
      worker.onerror = () => {
        discard();
        reject(new Error("The engine could not start. Reload the page, in a current browser."));
      };
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if (data.crashed) discard();
        resolve(data);
      };
      worker.postMessage(request);
    });
  }
}
