import { median } from '../../rig/table';

export async function elapsedMs(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return Math.round(performance.now() - began);
}

/** Of several runs, one after the other. */
export async function medianMs(work: () => Promise<unknown>, runs = 5): Promise<number> {
  const times: number[] = [];
  while (times.length < runs) times.push(await elapsedMs(work));
  return median(times);
}

/** Calls `work` with 0 to `count` - 1, `atOnce` at a time. The results are in that order. */
export async function repeat<Result>(
  count: number,
  atOnce: number,
  work: (index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  let next = 0;
  async function worker(): Promise<void> {
    for (let index = next++; index < count; index = next++) results[index] = await work(index);
  }
  await Promise.all(Array.from({ length: atOnce }, worker));
  return results;
}
