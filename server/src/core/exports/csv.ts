import { stringify } from 'csv-stringify/sync';
import type { FastifyReply } from 'fastify';
import { answersFile, sendDownload } from './download';

export type Cell = string | number | null;

export const answersCsv = answersFile('text/csv');

/** As spreadsheets want it: CRLF, and no cell that could run as a formula. */
function toCsv(rows: Cell[][]): string {
  return stringify(rows, {
    record_delimiter: 'windows',
    escape_formulas: true,
    quoted_match: /[\r\n;]/,
  });
}

type Batches = AsyncIterable<Cell[][]> | Iterable<Cell[][]>;

export async function* csvLines(...parts: Batches[]): AsyncGenerator<string> {
  // The byte-order mark tells a spreadsheet that this is UTF-8.
  yield '\uFEFF';
  for (const batches of parts) for await (const rows of batches) yield toCsv(rows);
}

/** Sends rows as they come, so that an export of any length takes little memory. */
export function streamCsv(
  reply: FastifyReply,
  name: string,
  header: string[],
  batches: Batches,
): FastifyReply {
  return sendDownload(reply, `${name}.csv`, 'text/csv', csvLines([[header]], batches));
}

export function sendCsv(
  reply: FastifyReply,
  name: string,
  [header = [], ...rows]: Cell[][],
): FastifyReply {
  return streamCsv(reply, name, header.map(String), [rows]);
}
