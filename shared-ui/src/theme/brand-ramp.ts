import type { BrandVariants } from '@fluentui/react-components';

type Rgb = [number, number, number];

/**
 * The relative luminance of each step. Fluent pairs steps with text colours by number, so holding
 * these fixed keeps every pairing readable, whatever the accent.
 */
const LUMINANCE: Record<keyof BrandVariants, number> = {
  10: 0.008,
  20: 0.016,
  30: 0.026,
  40: 0.042,
  50: 0.06,
  60: 0.085,
  70: 0.108,
  80: 0.14,
  90: 0.23,
  100: 0.34,
  110: 0.4,
  120: 0.46,
  130: 0.55,
  140: 0.66,
  150: 0.76,
  160: 0.89,
};

function parse(hex: string): Rgb {
  return [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16)) as Rgb;
}

/** As WCAG defines it. */
export function luminance(hex: string): number {
  const [red, green, blue] = parse(hex).map((channel) => {
    const value = channel / 255;
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  }) as Rgb;
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** Runs from black at -1, through the colour at 0, to white at 1. */
function shade(colour: Rgb, amount: number): string {
  const end = amount < 0 ? 0 : 255;
  const channels = colour.map((channel) =>
    Math.round(channel + (end - channel) * Math.abs(amount)),
  );
  return `#${channels.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
}

function shadeWithLuminance(colour: Rgb, wanted: number): string {
  let [darker, lighter] = [-1, 1];
  while (lighter - darker > 0.001) {
    const middle = (darker + lighter) / 2;
    if (luminance(shade(colour, middle)) < wanted) darker = middle;
    else lighter = middle;
  }
  return shade(colour, darker);
}

/** Fluent's sixteen brand shades, from one `#rrggbb` colour. */
export function brandRamp(accent: string): BrandVariants {
  const colour = parse(accent);
  const steps = Object.entries(LUMINANCE).map(([step, wanted]) => [
    step,
    shadeWithLuminance(colour, wanted),
  ]);
  return Object.fromEntries(steps) as BrandVariants;
}
