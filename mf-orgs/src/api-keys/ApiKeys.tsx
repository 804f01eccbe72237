import { AddRegular } from '@fluentui/react-icons/svg/add';
import { KeyRegular } from '@fluentui/react-icons/svg/key';
import type { ApiKey } from '@redoubt/shared-contracts/api-keys';
import { AppLink, Button, EmptyState, useSession } from '@redoubt/shared-ui';
import {
  CodeBlock,
  DataTable,
  Dialog,
  FilterBar,
  localPage,
  MenuItem,
  Page,
  Pager,
  RowMenu,
  useList,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { AdminsOnly } from '../AdminsOnly';
import { useEditor } from '../use-editor';
import { DeleteKeyDialog } from './DeleteKeyDialog';
import { keyColumns, stateOf } from './key-columns';
import { KeyDialog, type KeyValues } from './KeyDialog';
import { useKeys } from './use-keys';

const empty = (
  <EmptyState icon={<KeyRegular />} title="No API keys yet">
    A key lets agents enrol and programs call the API.{' '}
    <AppLink inline to="/downloads">
      Connecting an agent
    </AppLink>{' '}
    makes one for you.
  </EmptyState>
);

function KeyList(): ReactElement {
  const list = useList({ by: 'created_at', descending: true });
  const keys = useKeys();
  const { user } = useSession();
  const mayChange = ({ scopes, is_blocked }: ApiKey): boolean =>
    !scopes.includes('publish') || (user.is_platform_admin && !is_blocked);
  const editor = useEditor<ApiKey, KeyValues>();
  const [expanded, setExpanded] = useState<string[]>([]);
  const [unrevealed, setUnrevealed] = useState<ApiKey[]>([]);
  const [deleting, setDeleting] = useState<ApiKey | null>(null);

  const { rows: parents, total } = localPage(
    keys.rows?.filter((key) => !key.parentId),
    list,
    {
      searchIn: (key) => [key.label, key.secret_prefix],
      sortBy: {
        label: (key) => key.label,
        status: stateOf,
        last_used_at: (key) => key.last_used_at,
        expires_at: (key) => key.expires_at,
        created_at: (key) => key.created_at,
      },
    },
  );
  const childrenOf = ({ entity_id }: ApiKey): ApiKey[] =>
    keys.rows?.filter(({ parentId }) => parentId === entity_id && expanded.includes(entity_id)) ??
    [];

  async function create(values: KeyValues): Promise<void> {
    const saved = await keys.create(values);
    setUnrevealed((others) => [...others, saved]);
  }

  const columns = keyColumns({
    isTree: keys.rows?.some(({ children }) => children.length > 0) ?? false,
    expanded,
    onToggle: (id) =>
      setExpanded(
        expanded.includes(id) ? expanded.filter((each) => each !== id) : [...expanded, id],
      ),
    menu: (row) => (
      <RowMenu name={row.label}>
        {!row.parentId && mayChange(row) && (
          <MenuItem onClick={() => editor.open({ row, values: keys.valuesOf(row) })}>Edit</MenuItem>
        )}
        <MenuItem
          // An enrolment key that has ended stays so.
          disabled={(row.parentId !== null || !mayChange(row)) && row.status === 'inactive'}
          onClick={() => keys.setStatus(row, row.status === 'active' ? 'inactive' : 'active')}
        >
          {row.status === 'active' ? 'Deactivate' : 'Activate'}
        </MenuItem>
        <MenuItem onClick={() => setDeleting(row)}>Delete</MenuItem>
      </RowMenu>
    ),
  });
  const add = (
    <Button
      appearance="primary"
      icon={<AddRegular />}
      onClick={() => editor.open({ values: keys.valuesOf() })}
    >
      New API key
    </Button>
  );
  const [created] = unrevealed;
  const seen = (): void => setUnrevealed(unrevealed.slice(1));

  return (
    <Page title="API Keys" actions={add}>
      <FilterBar list={list} searchLabel="Search API keys" />
      <DataTable
        label="API keys"
        columns={columns}
        rows={parents?.flatMap((key) => [key, ...childrenOf(key)])}
        source={keys.source}
        list={list}
        empty={empty}
      />
      <Pager list={list} total={total} />
      {editor.show(KeyDialog, { ...keys, create })}
      {created && !editor.isOpen && (
        <Dialog
          title={`The secret of ${created.label}`}
          onClose={seen}
          actions={
            <Button appearance="primary" onClick={seen}>
              I have copied it
            </Button>
          }
        >
          <p>Copy it now. Only its hash is kept, so it cannot be shown again.</p>
          <CodeBlock label="Secret" text={created.secret ?? ''} />
        </Dialog>
      )}
      {deleting && (
        <DeleteKeyDialog
          apiKey={deleting}
          onConfirm={(revokesFootprint) => keys.remove(deleting, revokesFootprint)}
          onClose={() => setDeleting(null)}
        />
      )}
    </Page>
  );
}

export function ApiKeys(): ReactElement {
  return (
    <AdminsOnly title="API Keys">
      <KeyList />
    </AdminsOnly>
  );
}
