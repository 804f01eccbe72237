import type { ApiKey, KeyStatus, SaveApiKeyBody } from '@redoubt/shared-contracts/api-keys';
import { useApi, useOrganization, usePreferences } from '@redoubt/shared-ui';
import { dayEnd, dayOf, useChange, usePendingChanges, useRead } from '@redoubt/shared-ui/workbench';
import { useMemo } from 'react';
import type { Saver } from '../use-editor';
import { useSuccessToast } from '../use-success-toast';
import type { KeyValues } from './KeyDialog';
import { namesIn } from './remote-names';

interface Keys extends Saver<ApiKey, KeyValues, ApiKey> {
  source: { error?: unknown; refetch: () => unknown };
  /** Parents and children alike, so that a pending change can apply to either. */
  rows: readonly ApiKey[] | undefined;
  valuesOf: (key?: ApiKey) => KeyValues;
  setStatus: (key: ApiKey, status: KeyStatus) => void;
  /** `revokesFootprint` also ends what a `manage` key set up. */
  remove: (key: ApiKey, revokesFootprint: boolean) => void;
}

function withChildren(keys: ApiKey[]): ApiKey[] {
  return keys.flatMap((key) => [key, ...key.children.map((child) => ({ ...child, children: [] }))]);
}

/** The organization's keys, and optimistic changes to them. */
export function useKeys(): Keys {
  const api = useApi();
  const change = useChange('api_key');
  const toastOnSuccess = useSuccessToast();
  const { timeZone } = usePreferences();
  const organization = useOrganization().entity_id;
  const keys = { path: '/organization/{id}/api_keys', params: { id: organization } } as const;
  const source = useRead(keys, ['api_key'], { refetchOnMount: true });
  const saveKey = (body: SaveApiKeyBody): Promise<ApiKey> => change({ ...keys, body });
  const data = useMemo(() => source.data && withChildren(source.data), [source.data]);
  const { rows, apply } = usePendingChanges<ApiKey>({ data, refetch: source.refetch });

  const endOf = (day: string): string | null => (day ? dayEnd(day, timeZone) : null);
  const valuesOf = (key?: ApiKey): KeyValues => ({
    label: key?.label ?? '',
    scopes: key?.scopes ?? ['enroll'],
    remotes: key?.remotes?.join(', ') ?? '',
    expires_at: key?.expires_at ? dayOf(key.expires_at, timeZone) : '',
  });

  return {
    source,
    rows,
    valuesOf,
    describe(key) {
      const { label, scopes, remotes, expires_at } = valuesOf(key);
      return {
        Label: label,
        Status: key.status,
        Scopes: scopes.join(', '),
        ...(remotes && { Remotes: remotes }),
        'Last day': expires_at,
      };
    },
    reload: async ({ entity_id }) =>
      withChildren(await api(keys)).find((key) => key.entity_id === entity_id),
    update({ expires_at: day, remotes, ...same }, { entity_id, revision }) {
      const fields = {
        ...same,
        ...(remotes && { remotes: namesIn(remotes) }),
        ...(day !== undefined && { expires_at: endOf(day) }),
      };
      return apply({ update: entity_id, fields }, saveKey({ entity_id, revision, ...fields }));
    },
    create({ label, scopes, remotes, expires_at: day }) {
      const fields = {
        label,
        scopes,
        ...(scopes.includes('publish') && { remotes: namesIn(remotes) }),
        expires_at: endOf(day),
        status: 'active' as const,
      };
      const placeholders = {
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
            ...placeholders,
            organization_id: organization,
            created_at: new Date().toISOString(),
          },
        },
        saveKey({ ...fields }),
      );
    },
    setStatus({ entity_id, label }, status) {
      toastOnSuccess(
        apply({ update: entity_id, fields: { status } }, saveKey({ entity_id, status })),
        `${label} is now ${status}.`,
      );
    },
    remove({ entity_id, label }, revokesFootprint) {
      const body = { entity_id, ...(revokesFootprint && { revoke_footprint: true }) };
      const removal = change({ ...keys, method: 'DELETE', body });
      toastOnSuccess(apply({ remove: entity_id }, removal), `${label} was deleted.`);
    },
  };
}
