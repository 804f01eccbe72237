import { Button, Callout } from '@redoubt/shared-ui';
import { DetailDrawer, DrawerSection, Facts, plural, Time } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { Failures } from './Failures';
import { actionsOf, type ReleaseAction } from './release-actions';
import { ReleaseState } from './release-columns';
import { audienceOf, MAX_NAMED, namesOf, type ReleaseRow } from './release-rows';

interface ReleaseDrawerProps {
  row: ReleaseRow;
  onAction: (action: ReleaseAction) => void;
  onClose: () => void;
}

export function ReleaseDrawer({ row, onAction, onClose }: ReleaseDrawerProps): ReactElement {
  const { title, state, misfit, warnings, published_at, published_by, pilots } = row;
  const actions = actionsOf(row).map((action, index) => (
    <Button
      key={action.kind}
      appearance={index === 0 && state !== 'current' ? 'primary' : 'secondary'}
      onClick={() => onAction(action)}
    >
      {action.label}
    </Button>
  ));
  return (
    <DetailDrawer
      label="Release details"
      title={title}
      onClose={onClose}
      actions={actions.length > 0 && actions}
    >
      {[...(misfit ? [misfit] : []), ...warnings].map((text) => (
        <Callout key={text} intent="warning">
          {text}
        </Callout>
      ))}
      <Facts
        facts={{
          State: <ReleaseState state={state} />,
          'Given to': audienceOf(row) || 'Nobody',
          Published: published_at ? <Time value={published_at} /> : 'With the installation',
          By: published_by,
        }}
      />
      <DrawerSection title="Failures">
        <Failures row={row} />
      </DrawerSection>
      {state === 'staged' && pilots.length > MAX_NAMED && (
        <DrawerSection title={`Staged for ${plural(pilots.length, 'organization')}`}>
          {namesOf(pilots, Infinity)}
        </DrawerSection>
      )}
    </DetailDrawer>
  );
}
