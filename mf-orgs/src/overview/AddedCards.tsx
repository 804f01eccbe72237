import type { OrganizationOverview } from '@redoubt/shared-contracts/overview';
import { Heading, tokens } from '@redoubt/shared-ui';
import { Panel, useSlot } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';
import { styled } from 'styled-components';

const Cards = styled.div`
  display: grid;
  flex: none;
  grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr));
  gap: ${tokens.spacingVerticalS} ${tokens.spacingHorizontalM};
`;

/** However much a remote draws, the overview's own content stays in reach. */
const Card = styled(Panel)`
  max-width: none;
  max-height: 16rem;
  margin-top: 0;
  padding: ${tokens.spacingVerticalM} ${tokens.spacingHorizontalL};
  overflow: auto;
  overflow-wrap: anywhere;
`;

/** The cards that remotes add to the overview. */
export function AddedCards({ rows }: { rows: OrganizationOverview[] }): ReactNode {
  const cards = useSlot('overview.card', {});
  if (cards.length === 0) return null;
  return (
    <Cards>
      {cards.map(({ key, title, Component }) => (
        <Card key={key} $gap="small" aria-label={title} tabIndex={0}>
          <Heading>{title}</Heading>
          <Component organizations={rows} />
        </Card>
      ))}
    </Cards>
  );
}
