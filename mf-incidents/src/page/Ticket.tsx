import { Button, Muted, Row, TextButton } from '@redoubt/shared-ui';
import { printable } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { webAddress } from '../story/web-address';
import type { PartProps } from './use-dialogs';

/** Characters, of what follows the host. */
const MAX_SHOWN = 30;

/** Shows the host that the browser will go to, however the address is spelt. */
function TicketLink({ address }: { address: string }): ReactElement {
  const url = webAddress(address);
  if (!url) return <>{printable(address)}</>;
  const rest = `${url.pathname}${url.search}${url.hash}`.replace(/^\/$/, '');
  return (
    <TextButton inline href={url.href} title={url.href} target="_blank" rel="noopener noreferrer">
      {url.host}
      {rest.length > MAX_SHOWN ? `${rest.slice(0, MAX_SHOWN)}…` : rest}
    </TextButton>
  );
}

export function Ticket({ incident: { ticket_url }, mayAct, open }: PartProps): ReactElement {
  return (
    <Row $spread $nowrap style={{ alignItems: 'start' }}>
      <span>Ticket: {ticket_url ? <TicketLink address={ticket_url} /> : <Muted>none</Muted>}</span>
      {mayAct && (
        <Button
          size="small"
          style={{ flex: 'none' }}
          aria-label={`${ticket_url ? 'Change' : 'Attach'} the ticket's link`}
          onClick={() => open({ kind: 'ticket' })}
        >
          {ticket_url ? 'Change…' : 'Attach…'}
        </Button>
      )}
    </Row>
  );
}
