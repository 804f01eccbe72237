import { AgentState } from '@redoubt/shared-screens/fleet';
import { Row, Spinner, Stack } from '@redoubt/shared-ui';
import { printable, useRead } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';

const NEWEST = { source: 'agent', sort_by: 'enrolled_at', sort_desc: true, per_page: 10 } as const;

interface NewAgentsProps {
  since: string;
  /** The customer in which they enrol, if not in the tab's organization. */
  customerId?: string;
}

/** The agents that have enrolled since a moment on the server's clock. */
export function NewAgents({ since, customerId }: NewAgentsProps): ReactElement {
  const { data = [] } = useRead({ path: '/agents', query: NEWEST, organization: customerId }, [
    'agent',
    'poll',
    'alert',
  ]);
  const enrolled = data.filter(({ enrolled_at }) => Date.parse(enrolled_at) >= Date.parse(since));
  return (
    <Stack role="status" aria-label="New agents" $gap="small">
      {enrolled.length === 0 && (
        <Row>
          <Spinner size="extra-tiny" aria-hidden /> Waiting for the agent to connect
        </Row>
      )}
      {enrolled.map(({ entity_id, name, hostname, status }) => (
        <Row key={entity_id}>
          <AgentState status={status} />
          <span>
            <strong>{printable(name ?? hostname)}</strong> has connected.
          </span>
        </Row>
      ))}
    </Stack>
  );
}
