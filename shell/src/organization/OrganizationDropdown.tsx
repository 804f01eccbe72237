import { Combobox, Input, makeStyles, Option } from '@fluentui/react-components';
import type { OrganizationSummary } from '@redoubt/shared-contracts/organizations';
import { Caption, Clipped, Row } from '@redoubt/shared-ui';
import { Badge, fold, formatCount } from '@redoubt/shared-ui/workbench';
import { useState, type ReactNode } from 'react';
import { useSelector } from 'react-redux';
import { styled } from 'styled-components';
import { useCurrentHost } from '../host/host-context';
import { selectSession } from '../session/selectors';
import { storeOrganization } from '../session/session-storage';

/** More than this would slow the list, and nobody scrolls that far: typing finds the rest. */
const MAX_OPTIONS = 50;

const useStyles = makeStyles({
  field: {
    flex: '0 1 18rem',
    minWidth: '6rem',
    '> input': { width: '100%', textOverflow: 'ellipsis', fontWeight: 600 },
  },
  list: { minWidth: '150px', maxWidth: 'min(32rem, 95vw)' },
});

const WideOnly = styled(Row)`
  @media (max-width: 800px) {
    display: none;
  }
`;

function ManagedChip({ organization }: { organization: OrganizationSummary }): ReactNode {
  if (!organization.is_managed) return null;
  return (
    <Badge appearance="tint" color="brand" style={{ maxWidth: '14rem', flex: 'none' }}>
      <Clipped>{organization.managed_by_name ?? 'Managed'}</Clipped>
    </Badge>
  );
}

export function OrganizationDropdown(): ReactNode {
  const styles = useStyles();
  const session = useSelector(selectSession);
  // Not the router's hooks, with which this would render again on every move.
  const { navigate } = useCurrentHost();
  const [typed, setTyped] = useState<string | null>(null);
  const [open, setOpen] = useState(false);
  if (!session?.organization) return null;

  const { organization: current, organizations } = session;
  const wanted = fold(typed?.trim() ?? '');
  const matches = organizations.filter(({ name, managed_by_name }) =>
    fold(`${name} ${managed_by_name ?? ''}`).includes(wanted),
  );

  function enter(id: string | undefined): void {
    setTyped(null);
    if (!id || id === current.entity_id) return;
    storeOrganization(id);
    // Filters and the open row are left behind: they were about the other organization.
    navigate(`${window.location.pathname}?org=${id}`);
  }

  return (
    <>
      {organizations.length === 1 ? (
        <Input className={styles.field} aria-label="Organization" disabled value={current.name} />
      ) : (
        <Combobox
          className={styles.field}
          aria-label="Organization"
          listbox={{ className: styles.list }}
          positioning={{ matchTargetSize: undefined }}
          value={typed ?? current.name}
          selectedOptions={[current.entity_id]}
          onFocus={({ target }) => target.select()}
          onChange={({ target }) => setTyped(target.value)}
          open={open || typed !== null}
          onOpenChange={(_event, data) => {
            setOpen(data.open);
            if (!data.open) setTyped(null);
          }}
          onBlur={() => setTyped(null)}
          onOptionSelect={(_event, { optionValue }) => optionValue && enter(optionValue)}
        >
          {matches.slice(0, MAX_OPTIONS).map((organization) => (
            <Option
              key={organization.entity_id}
              value={organization.entity_id}
              text={organization.name}
            >
              <Row $spread $nowrap $gap="large" style={{ flex: 1 }}>
                <Clipped>{organization.name}</Clipped> <ManagedChip organization={organization} />
              </Row>
            </Option>
          ))}
          {(matches.length === 0 || matches.length > MAX_OPTIONS) && (
            <Option disabled text="">
              <Caption>
                {matches.length === 0
                  ? 'No organization matches.'
                  : `${formatCount(matches.length - MAX_OPTIONS)} more. Type to find one.`}
              </Caption>
            </Option>
          )}
        </Combobox>
      )}
      <WideOnly>
        <ManagedChip organization={current} />
      </WideOnly>
    </>
  );
}
