import type { ReactElement, ReactNode } from 'react';
import { styled } from 'styled-components';

/** It may run over several pages, each of which then repeats its header. */
const Table = styled.table`
  width: 100%;
  margin-top: 4px;
  border-collapse: collapse;

  th,
  td {
    padding: 2px 10px 2px 0;
    border-bottom: 1px solid #ebebeb;
    text-align: left;
    vertical-align: top;
    white-space: pre-wrap;
  }

  th,
  td:first-child {
    min-width: 6em;
  }

  tr {
    break-inside: avoid;
  }
`;

interface ReportTableProps {
  label: string;
  columns: string[];
  rows: ReactNode[][];
}

export function ReportTable({ label, columns, rows }: ReportTableProps): ReactElement {
  return (
    <Table aria-label={label}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column} scope="col">
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td key={column}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
