import type { Failure } from '@redoubt/shared-contracts/envelope';
import { Agent, fetch } from 'undici';
import { reasonOf, StartupError } from '../../core/startup-error';
import { serverAddress } from './server-address';

const TIMEOUT_MS = 300_000;

type Answer<Data> = Failure | { success: true; data: Data };

/** The API of a running server, for a command. Every failure is one line that names its cause. */
export class ApiClient {
  private readonly server: string;
  /** Without the time limit of their own that they would have. */
  private readonly connections = new Agent({ headersTimeout: 0 });

  constructor(
    server: string,
    private readonly token?: string,
    private readonly timeoutMs = TIMEOUT_MS,
  ) {
    this.server = serverAddress(server);
  }

  /** Resolves to the answer's `data`, or to the whole answer where it has none. */
  async call<Data>(method: string, path: string, body?: object): Promise<Data> {
    const answer = await this.send<Data>(method, path, body);
    if (answer.success) return 'data' in answer ? answer.data : answer;
    throw new StartupError(answer.message.replace(/\.$/, ''), 'Nothing was changed');
  }

  /** Resolves to a refusal too. `ifUnanswered` replaces the advice for a call that gets no answer. */
  async send<Data>(
    method: string,
    path: string,
    body?: object,
    ifUnanswered?: string,
  ): Promise<Answer<Data>> {
    const response = await fetch(`${this.server}/api${path}`, {
      method,
      headers: {
        ...(this.token && { authorization: `Bearer ${this.token}` }),
        ...(body && { 'content-type': 'application/json' }),
      },
      body: JSON.stringify(body),
      // Following one would hand a password to wherever it leads.
      redirect: 'manual',
      signal: AbortSignal.timeout(this.timeoutMs),
      dispatcher: this.connections,
    }).catch((error: Error) => {
      throw new StartupError(
        `${this.server} cannot be reached: ${reasonOf(error.cause ?? error)}`,
        ifUnanswered ?? 'Check --server, and that the server runs',
      );
    });
    const answer = (await response.json().catch(() => null)) as Answer<Data> | null;
    if (typeof answer?.success === 'boolean') return answer;
    throw new StartupError(
      `${this.server} answered ${response.status}, and not as the API does`,
      ifUnanswered ?? 'Check --server, and any proxy in front of it',
    );
  }
}
