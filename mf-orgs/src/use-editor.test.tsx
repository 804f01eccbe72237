import { act, renderHook } from '@testing-library/react';
import { useEditor } from './use-editor';

test('a refusal that comes while another entry is being typed waits its turn, so neither is lost', async () => {
  let refuse;
  const save = () => new Promise((_resolve, reject) => (refuse = reject));
  const { result } = renderHook(() => useEditor());
  const dialog = () => result.current.show(() => null, save)?.['props'];

  act(() => result.current.open({ values: '' }));
  act(() => dialog().onSubmit('first'));
  expect(dialog()).toBeUndefined();
  act(() => result.current.open({ values: 'second' }));
  await act(async () => refuse('taken'));
  expect(dialog().editing.values).toBe('second');
  act(() => dialog().onClose());
  expect(dialog().editing).toMatchObject({ values: 'first', refusal: 'taken' });
});
