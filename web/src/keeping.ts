// Work in the browser's storage, and in a link's fragment: "#v1." and then its JSON, in zlib and base64url.
import { validated, type Work } from "./work";

const STORAGE_KEY = "cyk-playground-v1";
const LINK_PREFIX = "#v1.";
const MAX_LINK_BYTES = 4 << 20;

export function loadSaved(): Work | undefined {
  try {
    return validated(JSON.parse(localStorage.getItem(STORAGE_KEY) ?? ""));
  } catch {
    return undefined;
  }
}

/** False if the storage is full or forbidden. */
export function save(work: Work): boolean {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(work));
    return true;
  } catch {
    return false;
  }
}

export async function toFragment(work: Work): Promise<string> {
  const packed = new Blob([JSON.stringify(work)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return LINK_PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function bounded(): TransformStream<Uint8Array, Uint8Array> {
  let total = 0;
  return new TransformStream({
    transform(chunk, controller) {
      total += chunk.length;
      if (total > MAX_LINK_BYTES) throw new Error("too large");
      controller.enqueue(chunk);
    },
  });
}

/** Throws an Error whose message is for the user. */
export async function fromFragment(fragment: string): Promise<Work> {
  if (!fragment.startsWith(LINK_PREFIX) && /^#v\d+\./.test(fragment)) {
    throw new Error("This link was made by another version of the playground.");
  }
  try {
    const base64 = fragment.slice(LINK_PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded());
    return validated(await new Response(unpacked).json());
  } catch {
    throw new Error("This link is damaged; perhaps it was cut short.");
  }
}
