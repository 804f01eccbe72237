/* eslint-disable @typescript-eslint/no-explicit-any -- tests look into answers of every shape */

export interface Answer {
  status: number;
  headers: Headers;
  body: any;
}

/** Calls the API over HTTP as one caller. The short methods expect success and give `data`. */
export class Client {
  constructor(
    readonly server: { url: string },
    readonly token?: string,
    readonly headers: Record<string, string> = {},
  ) {}

  with(headers: Record<string, string>): Client {
    return new Client(this.server, this.token, { ...this.headers, ...headers });
  }

  in(organizationId: string): Client {
    return this.with({ 'x-organization-id': organizationId });
  }

  async call(method: string, path: string, body?: unknown): Promise<Answer> {
    const response = await fetch(`${this.server.url}/api${path}`, {
      method,
      headers: {
        'content-type': 'application/json',
        ...(this.token && { authorization: `Bearer ${this.token}` }),
        ...this.headers,
      },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    return {
      status: response.status,
      headers: response.headers,
      body: JSON.parse(await response.text()),
    };
  }

  async download(path: string) {
    const response = await fetch(`${this.server.url}/api${path}`, {
      headers: { authorization: `Bearer ${this.token}`, ...this.headers },
    });
    if (!response.ok) throw new Error(`GET ${path}: ${response.status}`);
    return response.text();
  }

  /** The status beside the fields of the failure, for one `toMatchObject`. */
  async refusal(method: string, path: string, body?: unknown) {
    const answer = await this.call(method, path, body);
    return { status: answer.status, ...answer.body };
  }

  private async succeed(method: string, path: string, body?: unknown): Promise<any> {
    const answer = await this.call(method, path, body);
    if (answer.status !== 200)
      throw new Error(`${method} ${path}: ${answer.status} ${answer.body.message}`);
    return 'data' in answer.body ? answer.body.data : answer.body;
  }

  get = (path: string) => this.succeed('GET', path);
  post = (path: string, body?: unknown) => this.succeed('POST', path, body);
  put = (path: string, body?: unknown) => this.succeed('PUT', path, body);
  delete = (path: string, body?: unknown) => this.succeed('DELETE', path, body);
}
