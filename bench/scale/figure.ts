import type { Rig } from '../rig/rig';

/** One line of the results. */
export interface Figure {
  what: string;
  measured: string;
  /** Absent for what is only reported. */
  target?: string;
  met?: boolean;
  /** What a comparison with an earlier commit divides. */
  amount?: {
    value: number;
    unit: string;
    decimals?: number;
    /** The highest ratio that meets the target. */
    shareOfEarlier?: number;
  };
}

export const whole = (value: number): string => Math.round(value).toLocaleString('en');

export function atMost(what: string, value: number, limit: number, unit: string): Figure {
  return {
    what,
    measured: `${whole(value)} ${unit}`.trim(),
    target: `${whole(limit)} ${unit}`.trim(),
    met: value <= limit,
    amount: { value, unit },
  };
}

/** A figure whose target is a share of an earlier commit's. Without `--against`, it is only reported. */
export function ofEarlier(what: string, value: number, share: number, unit: string): Figure {
  return {
    what,
    measured: `${whole(value)} ${unit}`,
    amount: { value, unit, shareOfEarlier: share },
  };
}

export interface PartOptions {
  /** A tenth of the time under load, for profiling. It is no measurement. */
  brief: boolean;
}

export type Part = (rig: Rig, options: PartOptions) => Promise<Figure[]>;
