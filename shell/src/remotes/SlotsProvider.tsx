import type { RemoteDescription, SlotDescription } from '@redoubt/shared-contracts/remote';
import type { ActionSlotProps, SlotName } from '@redoubt/shared-contracts/slots';
import { Button, Callout, Spinner } from '@redoubt/shared-ui';
import { SlotsContext, type SlotPart } from '@redoubt/shared-ui/workbench';
import { useMemo, type ReactElement, type ReactNode } from 'react';
import { useSelector } from 'react-redux';
import { isEnabledIn, isInAudience } from '../core/views';
import { useCurrentHost } from '../host/host-context';
import { selectOrganization, selectUser } from '../session/selectors';
import { DialogFailure } from './DialogFailure';
import { PartOutlet, type PartFailure } from './PartOutlet';

function InlineFailure({ title, cause, onRetry }: PartFailure): ReactElement {
  const retry = (
    <Button size="small" onClick={onRetry}>
      Retry
    </Button>
  );
  return (
    <Callout intent="warning" title={`${title}.`} actions={retry}>
      {cause}
    </Callout>
  );
}

function partOf(remote: RemoteDescription, description: SlotDescription): SlotPart<SlotName> {
  const { slot, id, title, role, variant } = description;
  const part = { remote, slot, id };
  const hasOwnArea = slot.endsWith('.tab') || slot.endsWith('.card');

  function Component(props: object & Partial<ActionSlotProps>): ReactElement {
    const { onClose } = props;
    return (
      <PartOutlet
        part={part}
        name={title === remote.title ? title : `${title}, from ${remote.title},`}
        props={props}
        loading={hasOwnArea && <Spinner size="small" aria-label="Loading" delay={300} />}
        failed={(failure) =>
          onClose ? (
            <DialogFailure {...failure} dialogTitle={title} onClose={onClose} />
          ) : (
            <InlineFailure {...failure} />
          )
        }
      />
    );
  }
  return { key: `${remote.name}/${id}`, title, role, variant, Component };
}

/** Tells every screen what the remotes add to it, without running any of their code. */
export function SlotsProvider({ children }: { children: ReactNode }): ReactElement {
  const { remotes } = useCurrentHost().config;
  const user = useSelector(selectUser);
  const organization = useSelector(selectOrganization);
  // Apart from the user, who is fetched again now and then: a new component would lose its state.
  const all = useMemo(
    () =>
      remotes
        .flatMap((remote) =>
          (remote.slots ?? []).map((each) => ({ ...each, part: partOf(remote, each) })),
        )
        .sort((one, other) => (one.order ?? 0) - (other.order ?? 0)),
    [remotes],
  );
  const parts = useMemo(() => {
    const offered = all.filter(
      (each) => isInAudience(each.audience ?? 'member', user) && isEnabledIn(organization, each),
    );
    return Object.fromEntries(
      offered.map(({ slot }) => [
        slot,
        offered.filter((each) => each.slot === slot).map(({ part }) => part),
      ]),
    );
  }, [all, user, organization]);
  return <SlotsContext value={parts}>{children}</SlotsContext>;
}
