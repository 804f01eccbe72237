import fc from 'fast-check';
import { luminance } from './brand-ramp';
import { themeFor } from './theme';

function contrast(...colours: string[]) {
  const [light, dark] = colours.map(luminance).sort((left, right) => right - left);
  return (light + 0.05) / (dark + 0.05);
}

const PAIRS = [
  ['colorNeutralForegroundOnBrand', 'colorBrandBackground'],
  ['colorNeutralForegroundOnBrand', 'colorBrandBackgroundHover'],
  ['colorBrandForegroundLink', 'colorNeutralBackground1'],
  ['colorBrandForeground1', 'colorNeutralBackground3'],
  ['colorBrandForeground2', 'colorBrandBackground2'],
  ['colorNeutralForeground3', 'colorBrandBackground2'],
];

test('any accent keeps text readable, in both themes', () => {
  const accent = fc
    .integer({ min: 0, max: 0xffffff })
    .map((rgb) => `#${rgb.toString(16).padStart(6, '0')}`);
  const readable = fc.property(accent, fc.boolean(), (colour, dark) => {
    const theme = themeFor(colour, dark);
    expect(PAIRS.filter(([text, ground]) => contrast(theme[text], theme[ground]) < 4.5)).toEqual(
      [],
    );
  });
  const extremes = ['#ffffff', '#000000', '#ffff00'].flatMap((colour) => [
    [colour, true],
    [colour, false],
  ]);
  fc.assert(readable, { seed: 1, numRuns: 300, examples: extremes as never });
});
