import { act, renderHook } from '@testing-library/react';
import { useEditor } from './use-editor';

test('a refusal that comes while another entry is being typed waits its turn, so neither is lost', async () => {
  const { result } = renderHook(() => useEditor());
  let refuse;
  act(() => result.current.open({ values: '' }));
  act(() => result.current.submit('first', new Promise((_resolve, reject) => (refuse = reject))));
  expect(result.current.editing).toBeUndefined();
  act(() => result.current.open({ values: 'second' }));
  await act(async () => refuse('taken'));
  expect(result.current.editing.values).toBe('second');
  act(() => result.current.close());
  expect(result.current.editing).toMatchObject({ values: 'first', refusal: 'taken' });
});
