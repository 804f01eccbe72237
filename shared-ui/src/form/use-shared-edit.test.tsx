import { act, render, renderHook, screen } from '@testing-library/react';
import { useSharedEdit } from './use-shared-edit';

const opened = { name: 'web', note: 'old', tags: ['a', 'b'], revision: 1 };

function editAgainst(stored, create?) {
  const { result } = renderHook(() =>
    useSharedEdit({
      row: opened,
      valuesOf: ({ revision, ...values }) => values,
      describe: ({ note, tags }) => ({ Note: note, Tags: tags.join(', ') }),
      reload: async () => stored,
      async update(changed, { revision }) {
        if (!stored) throw { status: 404 };
        if (revision !== stored.revision) throw { status: 409, code: 'edited_meanwhile' };
        return { ...stored, ...changed };
      },
      create,
    }),
  );
  const save = (values) => act(() => result.current.save(values).catch(() => 'refused'));
  return { result, save };
}

test("the second save shows the first one's change, and saving again keeps both", async () => {
  const { result, save } = editAgainst({
    name: 'web',
    note: '',
    tags: ['a', 'b', 'theirs'],
    revision: 2,
  });
  const mine = { name: 'www', note: 'old', tags: ['b', 'mine'] };
  expect(await save(mine)).toBe('refused');
  render(<>{result.current.notice}</>);
  expect(screen.getByRole('alert')).toHaveTextContent(/NoteNoneTagsa, b, theirs$/);
  expect(await save(mine)).toEqual({
    name: 'www',
    note: '',
    tags: ['b', 'theirs', 'mine'],
    revision: 2,
  });
});

test('with no other change, a list is saved in the order typed', async () => {
  expect(
    await editAgainst(opened).save({ name: 'web', note: 'old', tags: ['c', 'b', 'a'] }),
  ).toMatchObject({ tags: ['c', 'b', 'a'] });
});

test('what was deleted meanwhile is added anew only by a second save', async () => {
  const { save } = editAgainst(undefined, async (values) => ({ made: values }));
  const mine = { name: 'www', note: 'old', tags: [] };
  expect(await save(mine)).toBe('refused');
  expect(await save(mine)).toEqual({ made: mine });
});
