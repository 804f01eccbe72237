import type { IncidentDetails } from '@redoubt/shared-contracts/incidents';
import { defineRemote } from '@redoubt/shared-ui';
import { renderView, testHost } from '@redoubt/shared-ui/testing';
import { act, fireEvent, screen, waitFor } from '@testing-library/react';
import { useState } from 'react';
import { Escalation } from './Escalation';
import { Ticket } from './Ticket';
import { useDialogs } from './use-dialogs';

const TICKET = 'https://tickets.example/SEC-1';
const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString();

/** `update` changes the incident as a push would. */
async function show(fields: object, { mayAct = true, answer = (): unknown => ({}) } = {}) {
  let update: (changes: object) => void;
  function Parts() {
    const [incident, setIncident] = useState({
      entity_id: 'incident',
      organization_id: 'client',
      state: 'new',
      ticket_url: null,
      escalates_at: null,
      ...fields,
    } as IncidentDetails);
    update = (changes) => setIncident({ ...incident, ...changes });
    const { open, dialog } = useDialogs(incident, []);
    return (
      <>
        <Escalation incident={incident} />
        <Ticket incident={incident} mayAct={mayAct} open={open} />
        {dialog}
      </>
    );
  }
  const host = testHost(answer);
  await renderView(defineRemote({ views: { parts: async () => Parts } }), 'parts', host);
  return {
    update: (changes: object) => act(() => update(changes)),
    sent: () => host.request.mock.calls.map(([{ body }]) => body),
  };
}

const click = (text: string) => fireEvent.click(screen.getByText(text));
const type = (value: string) =>
  fireEvent.change(screen.getByLabelText('Link'), { target: { value } });

test('a viewer gets a link that names its real host, and nothing but a web address is one', async () => {
  const ticket_url = 'https://tickets.example@other.example/1';
  const { update } = await show({ ticket_url }, { mayAct: false });
  expect(screen.getByText('other.example/1')).toHaveAttribute('rel', 'noopener noreferrer');
  expect(document.querySelector('button')).toBeNull();
  update({ ticket_url: 'javascript:void 0' });
  expect(document.querySelector('a')).toBeNull();
});

test('a wrong or refused link is named, and stays in its field', async () => {
  const answer = () => Promise.reject({ status: 400, field: 'ticket_url', message: 'Too long.' });
  const { sent } = await show({}, { answer });
  click('Attach…');
  type('SEC-1');
  click('Save');
  await screen.findByText('Enter an address that starts with https:// or http://.');
  type(` ${TICKET} `);
  click('Save');
  await screen.findByText('Too long.');
  expect(sent()).toEqual([{ ticket_url: TICKET }]);
  expect(screen.getByLabelText('Link')).toHaveValue(` ${TICKET} `);
});

test('a link that comes meanwhile is shown before it is replaced or removed', async () => {
  const { update, sent } = await show({});
  click('Attach…');
  type(`${TICKET}0`);
  update({ ticket_url: TICKET });
  expect(screen.getByText(`Someone has just linked ${TICKET}.`)).toBeInTheDocument();
  expect(screen.getByText('Replace theirs')).toBeInTheDocument();
  type('');
  click('Remove the link');
  await waitFor(() => expect(screen.queryByLabelText('Link')).toBeNull());
  expect(sent()).toEqual([{ ticket_url: null }]);
});

test('an escalation counts down, and says that it stopped when it is acknowledged', async () => {
  const { update } = await show({ escalates_at: inSeconds(600) });
  expect(screen.getByText('Escalates in 10 min unless acknowledged')).toBeInTheDocument();
  update({ escalates_at: inSeconds(-5) });
  expect(screen.getByText('Escalates now unless acknowledged')).toBeInTheDocument();
  update({ escalates_at: null, state: 'acknowledged' });
  expect(screen.getByText(/^Escalat/)).toHaveTextContent('Escalation stopped');
});

test('one that took its last step did not stop', async () => {
  const { update } = await show({ escalates_at: inSeconds(1) });
  update({ escalates_at: null });
  update({ state: 'acknowledged' });
  expect(screen.queryByText(/^Escalat/)).toBeNull();
});
