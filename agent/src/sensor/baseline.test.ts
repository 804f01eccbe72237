import { profileContent } from '@redoubt/detection';
import fc from 'fast-check';
import { Baselines } from './baseline';

test('a folder that was folded away still has its files', () => {
  const folders = Array.from({ length: 300 }, () => new Baselines());
  // A slash in the record must not be taken for the end of a name.
  const baseline = {
    inode: Buffer.from('///////@').readDoubleLE(),
    size: 1,
    modifiedMs: 2,
    bornMs: 3,
  };
  for (const folder of folders) for (const name of ['a', 'caf\xe9\n']) folder.set(name, baseline);
  expect(folders[0]?.keys()).toEqual(['a', 'caf\xe9\n']);
  expect(folders[1]?.get('caf\xe9\n')).toEqual(baseline);
});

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
