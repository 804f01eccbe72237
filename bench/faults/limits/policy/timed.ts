import type { Trial } from '../trial';

type TimedCall = <Data>(
  what: string,
  request: [method: string, path: string, body?: object],
  isRight: (data: Data) => boolean,
) => Promise<Data>;

/** Calls the API, and records how long that took and whether the answer is the right one. */
export function timedCalls({ customer, check }: Trial): TimedCall {
  return async <Data>(
    what: string,
    [method, path, body]: [string, string, object?],
    isRight: (data: Data) => boolean,
  ): Promise<Data> => {
    const began = performance.now();
    const data = await customer.api.call<Data>(method, path, body);
    const ms = Math.round(performance.now() - began);
    check(`${what} ${isRight(data) ? 'in' : 'is wrong, after'} ${ms} ms`, isRight(data));
    return data;
  };
}
