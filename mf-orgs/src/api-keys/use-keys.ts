import type { ApiKey, KeyStatus } from '@redoubt/shared-contracts/api-keys';
import { useOrganization, usePreferences } from '@redoubt/shared-ui';
import { dayEnd, dayOf, usePendingChanges } from '@redoubt/shared-ui/workbench';
import { useMemo } from 'react';
import { useReport } from '../use-report';
import type { KeyValues } from './KeyDialog';
import { keysApi } from './keys-api';

interface Keys {
  source: { error?: unknown; refetch: () => unknown };
  /** Parents and children alike, so that a pending change can lie over either. */
  rows: readonly ApiKey[] | undefined;
  valuesOf: (key?: ApiKey) => KeyValues;
  save: (values: KeyValues, key?: ApiKey) => Promise<ApiKey>;
  setStatus: (key: ApiKey, status: KeyStatus) => void;
  remove: (key: ApiKey) => void;
}

/** The organization's keys, and optimistic changes to them. */
export function useKeys(): Keys {
  const report = useReport();
  const { timeZone } = usePreferences();
  const organization = useOrganization().entity_id;
  const source = keysApi.useKeysQuery(organization, { refetchOnMountOrArgChange: true });
  const [saveKey] = keysApi.useSaveKeyMutation();
  const [deleteKey] = keysApi.useDeleteKeyMutation();
  const data = useMemo(
    () =>
      source.data?.flatMap((key) => [
        key,
        ...key.children.map((child) => ({ ...child, children: [] })),
      ]),
    [source.data],
  );
  const { rows, apply } = usePendingChanges<ApiKey>({ data, refetch: source.refetch });

  const valuesOf = (key?: ApiKey): KeyValues => ({
    label: key?.label ?? '',
    scopes: key?.scopes ?? ['enroll'],
    expires_at: key?.expires_at ? dayOf(key.expires_at, timeZone) : '',
  });

  return {
    source,
    rows,
    valuesOf,
    save({ label, scopes, expires_at: day }, key) {
      const expires_at = day ? dayEnd(day, timeZone) : null;
      if (key) {
        const fields = { label, scopes, ...(day !== valuesOf(key).expires_at && { expires_at }) };
        return apply(
          { update: key.entity_id, fields },
          saveKey({ organization, entity_id: key.entity_id, ...fields }).unwrap(),
        );
      }
      const fields = { label, scopes, expires_at, status: 'active' as const };
      const unknownYet = {
        secret_prefix: '',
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
