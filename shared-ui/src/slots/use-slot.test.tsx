import { screen } from '@testing-library/react';
import { HostContext } from '../remote/host-context';
import { anOrganization, aUser, renderInPage, testHost } from '../testing';
import { SlotsContext, useSlot } from './use-slot';

const organizations = [
  anOrganization({ entity_id: 'own' }),
  anOrganization({ entity_id: 'watched', role: 'viewer' }),
  anOrganization({ entity_id: 'no-wiper', role: 'analyst', variants: ['ransomware'] }),
];
const parts = [
  { key: 'any' },
  { key: 'analyst', role: 'analyst' },
  { key: 'admin', role: 'admin' },
  { key: 'wiper', variant: 'wiper' },
];

function Offered({ subject }) {
  return (
    <output>
      {useSlot('alert.tab', subject)
        .map(({ key }) => key)
        .join(' ')}
    </output>
  );
}

test.each([
  [{}, 'any analyst admin wiper'],
  [{ variant: 'ransomware' }, 'any analyst admin'],
  [{ organization_id: 'watched' }, 'any wiper'],
  [{ organization_id: 'no-wiper' }, 'any analyst'],
  [{ organization_id: 'left' }, ''],
  [undefined, ''],
])('for %j the user is offered "%s"', (subject, keys) => {
  renderInPage(
    <HostContext value={testHost(() => null, { user: aUser({ organizations }) })}>
      <SlotsContext value={{ 'alert.tab': parts } as never}>
        <Offered subject={subject} />
      </SlotsContext>
    </HostContext>,
  );
  expect(screen.getByRole('status').textContent).toBe(keys);
});
