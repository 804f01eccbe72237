import { failure } from '@redoubt/shared-contracts/envelope';
import { stringify } from 'csv-stringify/sync';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';

export type Cell = string | number | null;

export const answersCsv = {
  200: { content: { 'text/csv': { schema: z.string() } } },
  '4xx': failure,
};

/** As spreadsheets want it: a byte-order mark for UTF-8, CRLF, and no cell that could run as a formula. */
function toCsv(rows: Cell[][]): string {
  return stringify(rows, {
    bom: true,
    record_delimiter: 'windows',
    escape_formulas: true,
    quoted_match: /[\r\n;]/,
  });
}

/** `name` is ours, never a user's text. */
export function sendCsv(reply: FastifyReply, name: string, rows: Cell[][]): FastifyReply {
  return reply
    .type('text/csv; charset=utf-8')
    .header('content-disposition', `attachment; filename="${name}.csv"`)
    .send(toCsv(rows));
}
