/** Machines differ, and one machine differs by the hour. Two builds that take turns give a ratio that does not. */
import { median } from '../rig/table';
import { whole, type Figure } from './figure';

export type Side = 'earlier' | 'today';

function comparison(today: Figure[], earlier: Figure[]): Figure {
  const [first] = today as [Figure];
  const [now, before] = [today, earlier].map((runs) =>
    median(runs.flatMap(({ amount }) => amount?.value ?? [])),
  ) as [number, number];
  if (!first.amount || !earlier.length) return first;
  const { unit, shareOfEarlier } = first.amount;
  const ratio = now / before;
  return {
    what: first.what,
    measured: `${whole(now)} against ${whole(before)} ${unit}`.trim() + `: ${ratio.toFixed(2)}`,
    ...(shareOfEarlier !== undefined && {
      target: shareOfEarlier.toFixed(2),
      met: ratio <= shareOfEarlier,
    }),
  };
}

/** Each round changes which build goes first. A figure is the median of its rounds. */
export async function compare(
  rounds: number,
  measure: (side: Side) => Promise<Figure[]>,
): Promise<Figure[]> {
  const found: Record<Side, Figure[]> = { earlier: [], today: [] };
  for (let round = 0; round < rounds; round++) {
    const order: Side[] = round % 2 ? ['today', 'earlier'] : ['earlier', 'today'];
    for (const side of order) found[side].push(...(await measure(side)));
  }
  return [...new Set(found.today.map(({ what }) => what))].map((name) => {
    const named = ({ what }: Figure): boolean => what === name;
    return comparison(found.today.filter(named), found.earlier.filter(named));
  });
}
