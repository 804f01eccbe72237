import { act, render } from '@testing-library/react';
import { useEditor } from './use-editor';

function startEditor(saver) {
  const seen = { editor: undefined, dialog: undefined };
  const Dialog = (props) => {
    Object.assign(seen, { dialog: props });
    return <div role="dialog">{props.notice}</div>;
  };
  function List() {
    const editor = useEditor();
    Object.assign(seen, { editor });
    return editor.show(Dialog, saver);
  }
  const { queryByRole } = render(<List />);
  return {
    open: (editing) => act(() => seen.editor.open(editing)),
    dialog: () => (queryByRole('dialog') ? seen.dialog : undefined),
    text: () => queryByRole('dialog').textContent,
  };
}

test('a refusal that comes while another entry is being typed waits its turn, so neither is lost', async () => {
  let refuse;
  const { open, dialog } = startEditor({
    create: () => new Promise((_resolve, reject) => (refuse = reject)),
  });

  open({ values: '' });
  act(() => dialog().onSubmit('first'));
  expect(dialog()).toBeUndefined();
  open({ values: 'second' });
  await act(async () => refuse('taken'));
  expect(dialog().editing.values).toBe('second');
  act(() => dialog().onClose());
  expect(dialog().editing).toMatchObject({ values: 'first', refusal: 'taken' });
});

test("a save that ran into someone else's reopens with their change, and then adds to it", async () => {
  let stored = { name: 'Clinic', phone: 'theirs', revision: 2 };
  const { open, dialog, text } = startEditor({
    valuesOf: ({ name, phone }) => ({ name, phone }),
    describe: ({ phone }) => ({ Phone: phone }),
    reload: async () => stored,
    async update(changed, { revision }) {
      if (revision !== stored.revision) throw { code: 'edited_meanwhile' };
      stored = { ...stored, ...changed };
    },
  });
  open({ row: { name: 'Clinic', phone: '', revision: 1 }, values: {} });
  await act(async () => dialog().onSubmit({ name: 'Mine', phone: '' }));
  expect(text()).toContain('Phonetheirs');
  await act(async () => dialog().onSubmit(dialog().editing.values));
  expect(dialog()).toBeUndefined();
  expect(stored).toMatchObject({ name: 'Mine', phone: 'theirs' });
});
