// The files of the front end: from the server, or from inside an exported page.

/** The folder that they are served from. An exported page has none. */
export const { assets } = document.documentElement.dataset;

/** @param {string} name */
export async function asset(name) {
  if (assets) {
    const response = await fetch(`${assets}/${name}`);
    if (!response.ok) throw new Error(`${name} answers ${response.status}`);
    return response;
  }
  const part = document.getElementById(name);
  if (!part) throw new Error(`this file has no ${name}`);
  const text = atob(part.textContent ?? "");
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "content-type": "application/wasm" } });
}

/** @param {string} name */
export const bytesOf = async (name) => new Uint8Array(await (await asset(name)).arrayBuffer());
