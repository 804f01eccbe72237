/** Machines differ, and one machine differs by the hour. Two builds that take turns give a ratio that does not. */
import { median } from '../rig/table';
import { whole, type Figure } from './figure';

export type Side = 'earlier' | 'today';

function medianOf(runs: Figure[]): number {
  return median(runs.flatMap(({ amount }) => amount?.value ?? []));
}

/** A target of its own holds for today's build, and is met only if each round met it. */
function comparison(first: Figure, today: Figure[], earlier: Figure[]): Figure {
  const own = { ...first, met: today.every(({ met }) => met !== false) };
  if (!first.amount || !earlier.length) return own;
  const { unit, decimals = 0, shareOfEarlier } = first.amount;
  const [now, before] = [medianOf(today), medianOf(earlier)];
  const shown = (value: number): string =>
    `${decimals ? value.toFixed(decimals) : whole(value)} ${unit}`.trim();
  const measured = `${shown(now)} against ${shown(before)}: ${(now / before).toFixed(2)}`;
  return shareOfEarlier === undefined
    ? { ...own, measured }
    : { ...own, measured, target: shareOfEarlier.toFixed(2), met: now / before <= shareOfEarlier };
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
  const firstRound = found.today.slice(0, found.today.length / rounds);
  return firstRound.map((figure) => {
    const isSame = ({ what }: Figure): boolean => what === figure.what;
    return comparison(figure, found.today.filter(isSame), found.earlier.filter(isSame));
  });
}
