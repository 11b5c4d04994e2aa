// Runs commands off the page's thread. The first message is the compiled module, and each later one a request.
import createEngine, { type Engine } from "@engine/cyk.js";
import { type Reply, type Request, Status } from "./protocol";

function instantiate(module: WebAssembly.Module): Promise<Engine> {
  return new Promise((resolve, reject) => {
    createEngine({
      instantiateWasm(imports, done) {
        WebAssembly.instantiate(module, imports).then(done, reject);
        return {};
      },
    }).then(resolve, reject);
  });
}

async function answer(engine: Promise<Engine>, { command, args, files, standalone }: Request): Promise<Reply> {
  try {
    return (await engine).run(command, args, files, standalone);
  } catch (error) {
    const message = `the engine stopped, most likely for lack of memory (${String(error)})`;
    return { status: Status.limit, output: "", diagnostics: [{ severity: "error", message }], crashed: true };
  }
}

onmessage = (first: MessageEvent<WebAssembly.Module>) => {
  const engine = instantiate(first.data);
  onmessage = async (next: MessageEvent<Request>) => postMessage(await answer(engine, next.data));
};
