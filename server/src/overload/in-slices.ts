import type { TimeSlices } from './time-slices';

const SLICE_MS = 5;

/** For a long loop that waits for nothing, so that other requests are served meanwhile. */
export async function* inSlices<Item>(
  slices: TimeSlices,
  organizationId: string,
  items: Iterable<Item>,
): AsyncGenerator<Item> {
  let until = performance.now() + SLICE_MS;
  for (const item of items) {
    if (performance.now() > until) {
      await slices.next(organizationId);
      until = performance.now() + SLICE_MS;
    }
    yield item;
  }
}
