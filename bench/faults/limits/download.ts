import type { Api } from '../../rig/api';

export interface Download {
  lines: number;
  /** When each chunk had arrived, and how many lines by then. */
  progress: { ms: number; lines: number }[];
}

/** Reads an export and keeps none of it. After `maxLines` it hangs up. */
export async function download(api: Api, path: string, maxLines = Infinity): Promise<Download> {
  const { token = '', organization = '' } = api.caller;
  const began = performance.now();
  const response = await fetch(`${api.url}/api${path}`, {
    headers: { authorization: `Bearer ${token}`, 'x-organization-id': organization },
  });
  if (!response.ok || !response.body) throw new Error(`GET ${path}: ${await response.text()}`);
  const seen: Download = { lines: 0, progress: [] };
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    seen.lines += chunk.split('\n').length - 1;
    seen.progress.push({ ms: performance.now() - began, lines: seen.lines });
    if (seen.lines >= maxLines) break;
  }
  return seen;
}
