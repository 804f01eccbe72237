import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';

/**
 * `name` is ours, never a user's text. If `content` fails half way the connection is cut, so a
 * client cannot take a part for the whole.
 */
export function sendDownload(
  reply: FastifyReply,
  name: string,
  type: string,
  content: AsyncIterable<string>,
): FastifyReply {
  return reply
    .type(`${type}; charset=utf-8`)
    .header('content-disposition', `attachment; filename="${name}"`)
    .send(Readable.from(content, { objectMode: false }));
}
