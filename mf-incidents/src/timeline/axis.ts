/** A time axis that cuts out long pauses, so that a minute's attack stays readable beside a day's lead-up. */

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const STEPS = [
  ...[1, 2, 5, 10, 15, 30].flatMap((count) => [count * SECOND, count * MINUTE]),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 30, 90, 365].map((count) => count * DAY),
].sort((one, other) => one - other);
const MAX_PAUSES = 4;
/** Shares of the whole width. */
const WIDTH = { pause: 0.06, leastStretch: 0.05, margin: 0.02 };

/** Times are epoch milliseconds. Positions run from 0 to 1. */
interface Stretch {
  from: number;
  to: number;
  left: number;
  right: number;
}

export interface Axis {
  positionOf: (time: number) => number;
  pauses: Stretch[];
  /** No two are nearer than `apart`. */
  ticks: (apart: number) => { time: number; position: number }[];
}

/** The longest gaps, as long as each is longer than all that is left to draw. */
function pausesIn(times: number[]): number[] {
  const gaps = times.slice(1).map((time, index) => ({ index, length: time - times[index]! }));
  const longest = gaps.sort((one, other) => other.length - one.length).slice(0, MAX_PAUSES);
  let [rest, count] = [times.at(-1)! - times[0]!, 0];
  for (const [rank, { length }] of longest.entries()) {
    rest -= length;
    if (length > MINUTE && length > rest) count = rank + 1;
  }
  return longest
    .slice(0, count)
    .map(({ index }) => index)
    .sort((one, other) => one - other);
}

export function axisOf(moments: number[]): Axis {
  const times = [...new Set(moments)].sort((one, other) => one - other);
  const cuts = pausesIn(times);
  const spans = [-1, ...cuts].map((cut, index) => ({
    from: times[cut + 1]!,
    to: times[cuts[index] ?? times.length - 1]!,
  }));
  const duration = spans.reduce((sum, { from, to }) => sum + to - from, 0);
  const free = 1 - 2 * WIDTH.margin - cuts.length * WIDTH.pause - spans.length * WIDTH.leastStretch;
  let edge = WIDTH.margin;
  const stretches = spans.map(({ from, to }): Stretch => {
    const width =
      WIDTH.leastStretch + free * (duration ? (to - from) / duration : 1 / spans.length);
    const left = edge;
    edge += width + WIDTH.pause;
    return { from, to, left, right: left + width };
  });
  const pauses = stretches.slice(1).map((next, index): Stretch => {
    const { to, right } = stretches[index]!;
    return {
      from: to,
      to: next.from,
      left: right + WIDTH.pause / 4,
      right: next.left - WIDTH.pause / 4,
    };
  });

  function positionOf(time: number): number {
    const { from, to, left, right } =
      stretches.findLast((each) => each.from <= time) ?? stretches[0]!;
    return left + (right - left) * (to > from ? Math.min(1, (time - from) / (to - from)) : 0.5);
  }

  function ticks(apart: number): { time: number; position: number }[] {
    const wanted = stretches.flatMap(({ from, to, left, right }) => {
      const step = STEPS.find((each) => (each / (to - from)) * (right - left) >= apart) ?? Infinity;
      const round = [];
      for (let time = Math.ceil(from / step) * step; time <= to; time += step) round.push(time);
      return round.length > 1 ? round : [from];
    });
    let last = -Infinity;
    return wanted.flatMap((time) => {
      const position = positionOf(time);
      if (position - last < apart * 0.99) return [];
      last = position;
      return { time, position };
    });
  }

  return { positionOf, pauses, ticks };
}
