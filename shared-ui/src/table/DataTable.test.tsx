import { fireEvent, render, screen } from '@testing-library/react';
import { Profiler } from 'react';
import { DataTable } from './DataTable';

const COLUMNS = [{ id: 'id', header: 'Id', width: 100, cell: (row) => row.entity_id }];

const table = (ids: string[], source = {}) => (
  <DataTable
    live
    label="Alerts"
    columns={COLUMNS}
    rows={ids.map((entity_id) => ({ entity_id }))}
    source={{ refetch: () => {}, ...source }}
    empty={null}
  />
);

function shownAfterNewRow(firstSource: object) {
  const { rerender } = render(table(['old'], firstSource));
  fireEvent.pointerMove(screen.getByText('old'));
  rerender(table(['new', 'old']));
  return screen.getAllByRole('cell').map((cell) => cell.textContent);
}

test('a new row waits while the pointer is over the table', () => {
  expect(shownAfterNewRow({})).toEqual(['old']);
  expect(screen.getByRole('button', { name: '1 new' })).toBeVisible();
});

test.each(['isFromLastVisit', 'isRecalled'])('rows marked %s are replaced at once', (flag) => {
  expect(shownAfterNewRow({ [flag]: true })).toEqual(['new', 'old']);
});

test('a table that starts with rows draws those in sight first, and then all', () => {
  const height = jest.spyOn(Element.prototype, 'clientHeight', 'get').mockReturnValue(100);
  const counts = new Set();
  render(
    <Profiler
      id="table"
      onRender={() => counts.add(document.querySelectorAll('[data-row]').length)}
    >
      {table([...'abcdefgh'])}
    </Profiler>,
  );
  height.mockRestore();
  expect([...counts]).toEqual([0, 3, 8]);
});
