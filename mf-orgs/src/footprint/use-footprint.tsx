import type { FootprintChoices, FootprintItem } from '@redoubt/shared-contracts/footprint';
import { Button, Callout, Spinner, toFailure } from '@redoubt/shared-ui';
import { useState, type ReactNode } from 'react';
import { FootprintList } from './FootprintList';

interface Source {
  currentData?: { items: FootprintItem[] };
  isFetching: boolean;
  error?: unknown;
  refetch: () => { unwrap: () => Promise<{ items: FootprintItem[] }> };
}

interface FootprintControl {
  list: ReactNode;
  /** One for each item on screen. If the user was quicker than the list, it rejects unless that is empty. */
  choices: () => Promise<FootprintChoices>;
}

/** What someone would leave behind, with a box to tick for each item. */
export function useFootprint(source: Source, earlier: FootprintChoices = {}): FootprintControl {
  const [chosen, setChosen] = useState(earlier);
  const items = source.currentData?.items;
  const choices: FootprintChoices = Object.fromEntries(
    (items ?? []).map(({ id, revoked_by_default }) => [
      id,
      chosen[id] ?? (revoked_by_default ? 'revoke' : 'keep'),
    ]),
  );

  let list: ReactNode = source.isFetching && (
    <Spinner size="tiny" label="Looking for what they leave behind" />
  );
  if (items) {
    const choose = (more: FootprintChoices): void => setChosen({ ...chosen, ...more });
    list = <FootprintList items={items} choices={choices} onChoose={choose} />;
  } else if (source.error && !source.isFetching) {
    const retry = <Button onClick={() => void source.refetch()}>Retry</Button>;
    list = (
      <Callout intent="warning" title="What they leave behind is unknown." actions={retry}>
        {toFailure(source.error).message}
      </Callout>
    );
  }

  return {
    list,
    async choices() {
      if (items || (await source.refetch().unwrap()).items.length === 0) return choices;
      throw new Error('Nothing was changed yet. Check what they leave behind, then confirm again.');
    },
  };
}
