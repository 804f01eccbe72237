import { FluentProvider, webLightTheme } from '@fluentui/react-components';
import { createBus } from '@redoubt/shared-contracts/bus';
import type { ApiRequest, Host, RemoteModule, Session } from '@redoubt/shared-contracts/host';
import type { SlotName, SlotProps } from '@redoubt/shared-contracts/slots';
import { act, render } from '@testing-library/react';
import type { ComponentType, ReactNode } from 'react';
import { MemoryRouter } from 'react-router-dom';

export function anOrganization(fields = {}) {
  return {
    entity_id: 'client',
    name: 'Client',
    organization_type: 'client',
    managed_by: null,
    managed_by_name: null,
    is_managed: false,
    role: 'admin',
    blocked_by: null,
    variants: ['ransomware', 'wiper'],
    global_agent_settings: { alert_only_mode: true, wiper_alert_only_mode: true },
    ...fields,
  } as Session['organizations'][number];
}

export function aUser(fields = {}) {
  return {
    entity_id: 'user',
    email: 'analyst@example.com',
    first_name: 'Client',
    last_name: 'Analyst',
    verified: 1,
    has_password: true,
    mfa_enabled: false,
    mfa_required: false,
    latest_clickwrap_accepted: 1,
    is_employee: false,
    organizations: [anOrganization()],
    ...fields,
  } as Session['user'];
}

/** A host whose requests go to `answer`, for testing a remote without the shell. */
export function testHost(
  answer: (request: ApiRequest) => unknown,
  { user = aUser(), config = {} } = {},
) {
  const session = {
    user,
    loginType: { type: 'normal', provider: 'signup' },
    organization: user.organizations[0],
    organizations: user.organizations,
  };
  const retire = new AbortController();
  return {
    config,
    retire: () => retire.abort(),
    signal: retire.signal,
    bus: createBus(console.error),
    session: {
      current: () => session,
      subscribe: () => () => {},
      begin: jest.fn(),
      update: jest.fn(),
      end: jest.fn(),
    },
    request: jest.fn(async (request) => answer(request)),
    notify: jest.fn(),
    navigate: jest.fn(),
  } as unknown as jest.MockedObjectDeep<Host> & { retire: () => void };
}

export function renderInPage(content: ReactNode, url = '/') {
  return render(
    <FluentProvider theme={webLightTheme}>
      <MemoryRouter initialEntries={[url]}>{content}</MemoryRouter>
    </FluentProvider>,
  );
}

export async function renderView(remote, viewId: string, host: Host, url = '/') {
  const View = await remote.open(viewId, host);
  return act(async () => renderInPage(<View onClose={() => {}} />, url));
}

/** Renders what the remote adds to a slot. */
export async function renderSlot<Name extends SlotName>(
  remote: RemoteModule<unknown>,
  slot: Name,
  id: string,
  host: Host,
  props: SlotProps[Name],
) {
  const Part = (await remote.openSlot?.(slot, id, host)) as ComponentType<SlotProps[Name]>;
  return act(async () => renderInPage(<Part {...props} />));
}
