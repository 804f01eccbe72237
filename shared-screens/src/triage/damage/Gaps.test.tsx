import { render, screen } from '@testing-library/react';
import { Gaps } from './Gaps';

test('hosts with the same reasons share a line, and the others keep their own', () => {
  const data = [
    { hostname: 'files-01', reasons: ['It dropped reports.'] },
    { hostname: 'mail-01', reasons: ['It dropped reports.', 'A disk was overwritten.'] },
    { hostname: 'files-02', reasons: ['It dropped reports.'] },
  ];
  render(<Gaps source={{ data }} />);
  expect(screen.getAllByText(/-0\d/).map((names) => names.parentElement.textContent)).toEqual([
    'files-01, files-02: It dropped reports.',
    'mail-01: It dropped reports. A disk was overwritten.',
  ]);
});
