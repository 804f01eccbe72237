import { connect, type Socket } from 'node:net';
import { Api, Refused } from '../rig/api';

/** Without it, each read would allocate 64 kB. */
const READ_BUFFER = Buffer.alloc(64 * 1024);

/** A new connection for each call, on a bare socket: `node:http` would cost the generator more than the server. */
export class FreshConnections extends Api {
  private readonly port: number;

  constructor(
    { url, caller }: Api,
    private readonly open: Set<Socket>,
  ) {
    super(url, caller);
    this.port = Number(new URL(url).port);
  }

  override call<Data>(method: string, path: string, body: object | string = {}): Promise<Data> {
    const text = typeof body === 'string' ? body : JSON.stringify(body);
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      const callback = (length: number): boolean => {
        chunks.push(Buffer.from(READ_BUFFER.subarray(0, length)));
        return true;
      };
      const onread = { buffer: READ_BUFFER, callback };
      const socket = connect({ port: this.port, host: '127.0.0.1', onread });
      this.open.add(socket);
      // The server has closed its side, so an orderly shutdown would only cost another system call.
      socket.on('end', () => socket.destroy()).on('error', reject);
      socket.on('close', () => {
        this.open.delete(socket);
        const [head = '', answer = ''] = Buffer.concat(chunks).toString().split('\r\n\r\n');
        const status = Number(head.split(' ', 2)[1]);
        if (status === 200) resolve((JSON.parse(answer) as { data: Data }).data);
        else reject(new Refused(status, undefined, `${method} ${path}: ${status} ${answer}`));
      });
      socket.write(
        `${method} /api${path} HTTP/1.1\r\nhost: 127.0.0.1\r\nconnection: close\r\n` +
          `authorization: Bearer ${this.caller.token}\r\ncontent-type: application/json\r\n` +
          `content-length: ${Buffer.byteLength(text)}\r\n\r\n${text}`,
      );
    });
  }
}
