import type { ApiKey, KeyStatus } from '@redoubt/shared-contracts/api-keys';
import { useHost, useOrganization, usePreferences } from '@redoubt/shared-ui';
import { dayEnd, dayOf, usePendingChanges } from '@redoubt/shared-ui/workbench';
import { useMemo } from 'react';
import type { Saver } from '../use-editor';
import { useReport } from '../use-report';
import type { KeyValues } from './KeyDialog';
import { keysApi, keysOf } from './keys-api';

interface Keys extends Saver<ApiKey, KeyValues, ApiKey> {
  source: { error?: unknown; refetch: () => unknown };
  /** Parents and children alike, so that a pending change can lie over either. */
  rows: readonly ApiKey[] | undefined;
  valuesOf: (key?: ApiKey) => KeyValues;
  setStatus: (key: ApiKey, status: KeyStatus) => void;
  remove: (key: ApiKey) => void;
}

function withChildren(keys: ApiKey[]): ApiKey[] {
  return keys.flatMap((key) => [key, ...key.children.map((child) => ({ ...child, children: [] }))]);
}

/** The organization's keys, and optimistic changes to them. */
export function useKeys(): Keys {
  const { request } = useHost();
  const report = useReport();
  const { timeZone } = usePreferences();
  const organization = useOrganization().entity_id;
  const source = keysApi.useKeysQuery(organization, { refetchOnMountOrArgChange: true });
  const [saveKey] = keysApi.useSaveKeyMutation();
  const [deleteKey] = keysApi.useDeleteKeyMutation();
  const data = useMemo(() => source.data && withChildren(source.data), [source.data]);
  const { rows, apply } = usePendingChanges<ApiKey>({ data, refetch: source.refetch });

  const endOf = (day: string): string | null => (day ? dayEnd(day, timeZone) : null);
  const valuesOf = (key?: ApiKey): KeyValues => ({
    label: key?.label ?? '',
    scopes: key?.scopes ?? ['enroll'],
    expires_at: key?.expires_at ? dayOf(key.expires_at, timeZone) : '',
  });

  return {
    source,
    rows,
    valuesOf,
    describe(key) {
      const { label, scopes, expires_at } = valuesOf(key);
      return {
        Label: label,
        Status: key.status,
        Scopes: scopes.join(', '),
        'Last day': expires_at,
      };
    },
    reload: async ({ entity_id }) =>
      withChildren(await request<ApiKey[]>({ path: keysOf(organization) })).find(
        (key) => key.entity_id === entity_id,
      ),
    update({ expires_at: day, ...same }, { entity_id, revision }) {
      const fields = { ...same, ...(day !== undefined && { expires_at: endOf(day) }) };
      return apply(
        { update: entity_id, fields },
        saveKey({ organization, entity_id, revision, ...fields }).unwrap(),
      );
    },
    create({ label, scopes, expires_at: day }) {
      const fields = { label, scopes, expires_at: endOf(day), status: 'active' as const };
      const unknownYet = {
        secret_prefix: '',
        revision: 0,
        created_by: null,
        last_used_at: null,
        parentId: null,
        children: [],
      };
      return apply(
        {
          create: {
            ...fields,
            ...unknownYet,
            organization_id: organization,
            created_at: new Date().toISOString(),
          },
        },
        saveKey({ organization, ...fields }).unwrap(),
      );
    },
    setStatus({ entity_id, label }, status) {
      report(
        apply(
          { update: entity_id, fields: { status } },
          saveKey({ organization, entity_id, status }).unwrap(),
        ),
        `${label} is now ${status}.`,
      );
    },
    remove: (key) =>
      report(
        apply({ remove: key.entity_id }, deleteKey(key).unwrap()),
        `${key.label} was deleted.`,
      ),
  };
}
