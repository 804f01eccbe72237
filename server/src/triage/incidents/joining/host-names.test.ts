import { agentFinder } from './host-names';

const hosts = (names: string) => names.split(' ').map((hostname, n) => ({ id: `${n}`, hostname }));

test.each([
  ['ws-01', 'WS-01 ws-01.Corp.example ws-02', ['0', '0', undefined]],
  ['accounting-desk-17', 'ACCOUNTING-DESK accounting-desk-17.corp.example', ['0', '0']],
  ['accounting-desk-17', 'accounting-desk-18.corp.example', [undefined]],
  [
    'accounting-desk-17 accounting-desk-18',
    'ACCOUNTING-DESK accounting-desk-18.corp',
    [undefined, '1'],
  ],
  ['ws', 'ws.a.example ws.b.example WS', [undefined, undefined, undefined]],
  ['ws ws', 'ws.a.example', [undefined]],
  ['ws.a.example', 'WS.A.example. ws.b.example WS', ['0', undefined, undefined]],
])('of the agents %s, the logs of %s belong to %j', (agents, logs, expected) => {
  expect(hosts(logs).map(agentFinder(hosts(agents), hosts(logs)))).toEqual(expected);
});
