import type { Agent } from '@redoubt/shared-contracts/agents';
import type { Sighting } from '@redoubt/shared-contracts/exec-scripts';
import type { ApiRequest, Host, Query } from '@redoubt/shared-contracts/host';
import type { GroupPreview, MembershipBody } from '@redoubt/shared-contracts/host-groups';
import type {
  ScriptPolicyPreview,
  ScriptPolicyTest,
} from '@redoubt/shared-contracts/script-policies';
import type { Rollout, SettingsBody, SettingsSheet } from '@redoubt/shared-contracts/settings';
import { toFailure } from '@redoubt/shared-ui';
import { announce, createRemoteApi, follows } from '@redoubt/shared-ui/workbench';

export const COLLECTIONS = {
  '/hostgroup': { noun: 'host group', list: 'host groups' },
  '/script_policy': { noun: 'rule', list: 'rules' },
  '/exec_script': { noun: 'script', list: 'script list' },
};
export type Collection = keyof typeof COLLECTIONS;

export const VERBS = { POST: 'add', PUT: 'update', DELETE: 'delete' };

export interface Change {
  path: Collection;
  method: keyof typeof VERBS;
  body: object;
}

/** No collection can outgrow the largest page. */
export const wholeOf = (path: Collection): ApiRequest => ({
  path,
  query: { per_page: 500 },
  quiet: true,
});

const ask = (path: string, body: object): ApiRequest => ({
  method: 'POST',
  path,
  body,
  quiet: true,
});

/** The toast says what failed, and then why. */
async function tellFailure(host: unknown, what: string, call: Promise<unknown>): Promise<void> {
  const { signal, notify } = host as Host;
  await call.catch(({ error }: { error: unknown }) => {
    const cause = toFailure(error).message;
    if (!signal.aborted)
      notify({ kind: 'error', message: `Failed to ${what}: ${cause}`, replaces: what });
  });
}

export const api = createRemoteApi(['policy', 'agent', 'organization']).injectEndpoints({
  endpoints: (build) => ({
    collection: build.query<unknown[], Collection>({
      query: wholeOf,
      providesTags: (_rows, _error, path) =>
        path === '/hostgroup' ? follows('policy', 'agent') : follows('policy'),
      onQueryStarted: (path, { extra, queryFulfilled }) =>
        tellFailure(extra, `load ${COLLECTIONS[path].list}`, queryFulfilled),
    }),
    change: build.mutation<unknown, Change>({
      query: (change) => ({ ...change, quiet: true }),
      async onQueryStarted(change, lifecycle) {
        const what = `${VERBS[change.method]} ${COLLECTIONS[change.path].noun}`;
        await Promise.all([
          announce('policy')(change, lifecycle),
          tellFailure(lifecycle.extra, what, lifecycle.queryFulfilled),
        ]);
      },
    }),
    settings: build.query<SettingsSheet, Query>({
      query: (query) => ({ path: '/settings', query }),
      providesTags: follows('policy', 'agent'),
    }),
    saveSettings: build.mutation<SettingsSheet, SettingsBody>({
      query: (body) => ({ method: 'PUT', path: '/settings', body, quiet: true }),
      async onQueryStarted(body, lifecycle) {
        await Promise.all(
          (['policy', 'organization', 'agent'] as const).map((kind) =>
            announce(kind)(body, lifecycle),
          ),
        );
      },
    }),
    rollout: build.query<Rollout, undefined>({
      query: () => ({ path: '/settings/rollout', quiet: true }),
      providesTags: follows('policy', 'agent'),
    }),
    agents: build.query<Agent[], string>({
      query: (search) => ({ path: '/agents', query: { search, per_page: 50 }, quiet: true }),
      providesTags: follows('agent'),
    }),
    agent: build.query<Agent, string>({
      query: (id) => ({ path: `/agents/${encodeURIComponent(id)}`, quiet: true }),
      providesTags: follows('agent'),
    }),
    members: build.query<GroupPreview, MembershipBody>({
      query: (body) => ask('/hostgroup/preview', body),
      providesTags: follows('agent'),
    }),
    rulePreview: build.query<ScriptPolicyPreview, object>({
      query: (body) => ask('/script_policy/preview', body),
      providesTags: follows('policy'),
      keepUnusedDataFor: 0,
    }),
    test: build.query<
      ScriptPolicyTest,
      { agent_id: string; command_line: string; working_folder?: string }
    >({
      query: (body) => ask('/script_policy/test', body),
      providesTags: follows('policy', 'agent'),
    }),
    sightings: build.query<Sighting[], undefined>({
      query: () => ({ path: '/exec_script/sightings' }),
      providesTags: follows('policy'),
      keepUnusedDataFor: 0,
    }),
  }),
});
