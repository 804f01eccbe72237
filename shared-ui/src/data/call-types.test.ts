/** @jest-environment node */
import { join } from 'node:path';
import ts from 'typescript';

const PREAMBLE = `
import type { Agent } from '@redoubt/shared-contracts/agents';
import type { ApiClient, VariantPrefix } from '@redoubt/shared-contracts/api';
import type { FilterOf, ServerSorted } from '../list/route-keys';
import type { ListControl } from '../list/use-list';
import type { Column } from '../table/columns';
import { useChange } from './use-change';
import { useDownload } from './use-download';
import { useRead } from './use-read';
import { usePaged, useRows } from './use-rows';
declare const api: ApiClient, prefix: VariantPrefix, list: ListControl, id: string, on: boolean;
const change = useChange();
const download = useDownload();
`;

/** Each is a right call, and the replacement that makes it wrong. */
const CASES: Record<string, [call: string, right: string, wrong: string]> = {
  'a path': ["api({ path: '/agents/count' })", 'count', 'cuont'],
  'a method': ["api({ method: 'POST', path: '/logout' })", 'POST', 'PUT'],
  'a missing method': ["api({ method: 'POST', path: '/logout' })", "method: 'POST',", ''],
  'a path that only one variant has': ['api({ path: `${prefix}/damage` })', 'damage', 'downloads'],
  'a path parameter': [
    'api({ path: `${prefix}/agents/{agent_id}`, params: { agent_id: id } })',
    'agent_id: id',
    'id',
  ],
  'a missing path parameter': [
    "api({ path: '/organization/{id}/user', params: { id } })",
    'params: { id }',
    '',
  ],
  'a query key': ["api({ path: '/agents', query: { page: 1, search: id } })", 'search', 'serach'],
  'a query key in a variable': [
    "{ const query = { page: 1, search: id }; api({ path: '/agents', query }); }",
    'search',
    'serach',
  ],
  'a query on a route with none': [
    "api({ path: '/agents', query: { page: 1 } })",
    'agents',
    'user',
  ],
  'a query value': ["api({ path: '/agents', query: { status: 'online' } })", 'online', 'up'],
  'a repeated query value': ["api({ path: '/alerts', query: { severity: ['low'] } })", 'low', 'lo'],
  'a flag': ["api({ path: '/alerts', query: { drill: true } })", 'true', "'maybe'"],
  'a missing query': [
    "api({ path: '/saved_views', query: { screen: id } })",
    'query: { screen: id }',
    '',
  ],
  'a body field': [
    "change({ path: '/alerts/dismiss', body: { entity_id: id, note: id } })",
    'note',
    'nose',
  ],
  'a body field in a spread': [
    "{ const more = { note: id }; change({ path: '/alerts/dismiss', body: { entity_id: id, ...more } }); }",
    'note',
    'nose',
  ],
  'a nested body field': [
    "change({ path: '/oauth/login', body: { code: id, redirect_uri: id, code_verifier: id, identity_provider_id: id, invitation: { token: id, uidb: id } } })",
    'uidb: id',
    'uidb: id, more: id',
  ],
  'a missing body field': [
    "change({ path: '/alerts/note', body: { entity_ids: [id], note: id } })",
    'note: id',
    '',
  ],
  'a body value': [
    "change({ method: 'PUT', path: '/organization/{id}/user', params: { id }, body: { user_id: id, role: 'admin' } })",
    'admin',
    'owner',
  ],
  'a body that fits only one of two paths': [
    "change({ path: on ? '/alerts/reopen-multiple' : '/alerts/dismiss-multiple', body: { entity_ids: [id] } })",
    'dismiss-multiple',
    'note',
  ],
  'a read made as a change': [
    "change({ method: 'PUT', path: '/user', body: {} })",
    "'PUT', path: '/user', body: {}",
    "'GET', path: '/user'",
  ],
  'an answer field': ["api({ path: '/user' }).then((user) => user.email)", 'email', 'mail'],
  'a field of an answer without data': [
    "api({ method: 'POST', path: '/login', body: { email: id, password: id } }).then((answer) => answer.auth)",
    'answer.auth',
    'answer.data',
  ],
  'a field of a cached answer': [
    'useRead(on && { path: `${prefix}/alerts/count` }, []).data?.total',
    'total',
    'count',
  ],
  'the body of a cached preview': [
    "useRead({ method: 'POST', path: '/hostgroup/preview', body: { tags: [id] } }, [])",
    '[id]',
    '[1]',
  ],
  'rows from a route that is no list': ["useRows({ path: '/sessions' }, [])", 'sessions', 'user'],
  'a field of a row': [
    "usePaged(list, { path: `${prefix}/agents`, query: { scope: 'managed' } }, []).data?.[0]?.hostname",
    'hostname',
    'host',
  ],
  'a page with no count': [
    "usePaged(list, { path: '/alerts/paginated', countPath: '/alerts/count' }, [])",
    "countPath: '/alerts/count'",
    '',
  ],
  "a list's filter": [
    "({ type: 'text', key: 'tag', label: id }) satisfies FilterOf<'/agents'>",
    'tag',
    'tags',
  ],
  "a list's range": [
    "({ type: 'dates', key: 'last_seen', label: id }) satisfies FilterOf<'/alerts'>",
    'last_seen',
    'severity',
  ],
  'a sortable column': [
    "({ id: 'version', header: id, width: 1, cell: () => id, sort: 'ascending' }) satisfies Column<Agent> & ServerSorted<Agent>",
    'version',
    'tags',
  ],
  'a file read as JSON': ["api({ path: '/agents/export', file: true })", 'file: true', ''],
  'a download of JSON': [
    'download.start(id, { path: `${prefix}/alerts/export`, file: true })',
    'export',
    'count',
  ],
};

/** Compiles the calls, one to a line, and gives the compiler's errors by call. */
function errorsOf(calls: string[]): Map<string, string[]> {
  const file = join(__dirname, 'calls.ts');
  const lines = [...PREAMBLE.split('\n'), ...calls.map((call) => `${call};`)];
  const { options } = ts.parseJsonConfigFileContent(
    { extends: './tsconfig.console.json' },
    ts.sys,
    join(__dirname, '../../..'),
  );
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (name) => (name === file ? lines.join('\n') : readFile(name));
  const program = ts.createProgram([file], options, host);
  const source = program.getSourceFile(file)!;
  const errors = new Map<string, string[]>();
  expect(program.getSyntacticDiagnostics(source)).toEqual([]);
  for (const { start, messageText } of program.getSemanticDiagnostics(source)) {
    const call = lines[source.getLineAndCharacterOfPosition(start!).line].replace(/;$/, '');
    errors.set(call, [
      ...(errors.get(call) ?? []),
      ts.flattenDiagnosticMessageText(messageText, ' '),
    ]);
  }
  return errors;
}

const cases = Object.entries(CASES).map(([name, [call, right, wrong]]) => ({
  name,
  call,
  wrongCall: call.replace(right, wrong),
}));

let errors: Map<string, string[]>;
beforeAll(() => {
  errors = errorsOf(cases.flatMap(({ call, wrongCall }) => [call, wrongCall]));
}, 900_000);

test('the compiler accepts everything but the wrong calls', () => {
  const wrongCalls = cases.map(({ wrongCall }) => wrongCall);
  expect([...errors].filter(([call]) => !wrongCalls.includes(call))).toEqual([]);
});

test.each(cases)('the compiler refuses a mistake: $name', ({ call, wrongCall }) => {
  expect(errors.has(call)).toBe(false);
  expect(errors.has(wrongCall)).toBe(true);
});
