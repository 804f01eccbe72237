import { printable } from '../../core/escape';

/** Aligns the columns. The first row is the heading. */
export function asTable(table: string[][]): string {
  const widthOf = (column: number): number =>
    Math.max(...table.map((row) => row[column]?.length ?? 0));
  const lineOf = (row: string[]): string =>
    row.map((cell, column) => cell.padEnd(widthOf(column))).join('  ');
  return table.map((row) => printable(lineOf(row)).trimEnd()).join('\n');
}
