import { profileContent } from '@redoubt/detection';
import fc from 'fast-check';
import { Baselines } from './baseline';

test('a baseline comes back as it was put', () => {
  const contents = fc.tuple(
    fc.constantFrom('', '%PDF-', 'text'),
    fc.uint8Array({ minLength: 1, maxLength: 4096, size: 'max' }),
  );
  fc.assert(
    fc.property(fc.maxSafeNat(), fc.option(contents), (inode, parts) => {
      const bytes = parts && Buffer.concat([Buffer.from(parts[0]), parts[1]]);
      const content = bytes ? profileContent(bytes.length, [bytes]) : undefined;
      const baseline = { inode, size: 2 ** 40, modifiedMs: 1.8e12 + 0.25, bornMs: 0, content };
      const baselines = new Baselines();
      baselines.set('name', baseline);
      expect(baselines.get('name')).toEqual(baseline);
    }),
    { seed: 1486, numRuns: 50 },
  );
});
