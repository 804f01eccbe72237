import { anOrganization, aUser } from '@redoubt/shared-ui/testing';
import { act, fireEvent, render, screen, within } from '@testing-library/react';
import { App } from './App';
import { advanceTimers, startShell, storeSession } from './testing/start-shell';

jest.mock('./remotes/RemoteOutlet', () => ({ RemoteOutlet: ({ view }) => <h1>{view.title}</h1> }));

Object.assign(globalThis, { CONSOLE_VERSION: '9.8.7' });
window.matchMedia = (query) =>
  ({
    matches: query === '(min-width: 1264px)',
    addEventListener() {},
    removeEventListener() {},
  }) as never;

const view = (path, layout, audience) => ({ id: path, title: path, path, layout, audience });
const config = {
  product_name: 'Redoubt',
  documentation_url: 'https://manual.example',
  remotes: [
    {
      name: 'mf-all',
      views: [
        view('/login', 'login', 'signed-out'),
        view('/terms', 'login', 'member'),
        ...['/mfa', '/organizations', '/alerts/allow-list'].map((path) =>
          view(path, 'main', 'member'),
        ),
        {
          ...view('/alerts', 'main', 'member'),
          menu: { label: 'Alerts', icon: 'alert', order: 1 },
        },
        view('/redoubt/dashboard', 'main', 'employee'),
      ],
    },
  ],
};

async function open(path: string, user: ReturnType<typeof aUser> | null, answers = {}) {
  if (user) storeSession(3600);
  history.replaceState(null, '', path);
  const shell = await startShell(answers, user ?? undefined, config);
  shell.remotes.preload = () => {};
  render(<App shell={shell} />);
  await act(() => advanceTimers(500));
  return shell;
}

const staffOf = (organization_type, fields = {}) =>
  aUser({ organizations: [anOrganization({ organization_type })], ...fields });
const USERS = {
  visitor: null,
  newcomer: aUser({ latest_clickwrap_accepted: 0 }),
  client: aUser(),
  provider: staffOf('mssp'),
  superadmin: staffOf('superadmin'),
  employee: aUser({ is_employee: true, mfa_required: true, mfa_enabled: true }),
  'employee without MFA': aUser({ is_employee: true, mfa_required: true }),
};

test.each([
  ['visitor', '/alerts', '/login'],
  ['visitor', '/terms', '/login'],
  ['visitor', '/no/such/page', '/login'],
  ['newcomer', '/alerts', '/terms'],
  ['newcomer', '/login', '/terms'],
  ['client', '/', '/alerts'],
  ['client', '/login', '/alerts'],
  ['client', '/dashboard', '/alerts'],
  ['client', '/organizations', '/organizations'],
  ['provider', '/', '/organizations'],
  ['superadmin', '/', '/organizations'],
  ['employee', '/dashboard', '/redoubt/dashboard'],
  ['employee without MFA', '/alerts', '/mfa'],
  ['employee without MFA', '/redoubt/dashboard', '/mfa'],
  ['employee without MFA', '/no/such/page', '/mfa'],
])('the %s who opens %s arrives at %s', async (who, path, arrival) => {
  await open(path, USERS[who]);
  expect(location.pathname).toBe(arrival);
  expect(document.querySelector('h1')).toHaveTextContent(arrival);
});

test("an employees' screen tells anyone else why it is closed", async () => {
  await open('/redoubt/dashboard', USERS.superadmin);
  expect(screen.getByText('You have no access to /redoubt/dashboard')).toBeInTheDocument();
});

test('the layout shows the version, the manual, the user and who manages the organization', async () => {
  const profileImage = 'data:image/png;base64,iVBORw0KGgo=';
  await open(
    '/alerts',
    aUser({ profileImage, organizations: [anOrganization({ is_managed: true })] }),
  );
  expect(screen.getByText('v9.8.7')).toBeInTheDocument();
  expect(screen.getByText('Managed')).toBeInTheDocument();
  expect(screen.getByLabelText('Organization')).toBeDisabled();
  const manual = screen.getByText('Documentation').closest('a');
  expect([manual.href, manual.target]).toEqual(['https://manual.example/', '_blank']);

  const you = screen.getByLabelText('You');
  expect(you).toHaveTextContent(/^CAClient AnalystLogout/);
  expect(you.querySelector('img')).toHaveAttribute('src', profileImage);

  fireEvent.click(screen.getByLabelText('Account'));
  const menu = screen.getByRole('menu');
  expect(menu.parentElement).toHaveStyle({ minWidth: '150px' });
  fireEvent.click(within(menu).getByText('MFA'));
  expect(location.pathname).toBe('/mfa');
});

test('the layout stays mounted from one screen to the next', async () => {
  const { host } = await open('/alerts', USERS.client);
  const sidebar = screen.getByLabelText('Main');
  for (const path of ['/organizations', '/no/such/page']) {
    act(() => host().navigate(path));
    expect(location.pathname).toBe(path);
    expect(screen.getByLabelText('Main')).toBe(sidebar);
  }
});

test.each([
  ['an unmanaged client', {}, false],
  ['a managed client', { is_managed: true }, true],
  ['a provider', { organization_type: 'mssp' }, true],
])('%s (%j) fetches a logo of its own: %s', async (_kind, fields, fetches) => {
  const { paths } = await open('/alerts', aUser({ organizations: [anOrganization(fields)] }));
  expect(paths.includes('/organization/logo?organization_id=client')).toBe(fetches);
});

test('a logo that cannot be loaded is logged, and raises no toast', async () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const { state } = await open('/alerts', USERS.provider, {
    '/organization/logo?organization_id=client': 500,
  });
  expect(warn).toHaveBeenCalledWith('/organization/logo could not be loaded.', expect.any(Error));
  expect(screen.getByLabelText('Main')).toHaveTextContent('Redoubt');
  expect(state().notices).toEqual([]);
  warn.mockRestore();
});

test('a success has the title Success, and its toast runs for five seconds', async () => {
  const { host } = await open('/alerts', USERS.client);
  act(() => host().notify({ kind: 'success', message: 'It is saved.' }));
  await act(() => advanceTimers(100));
  const toast = screen.getByText('Success').closest('[role=listitem]');
  expect(toast).toHaveTextContent('It is saved.');
  // Fluent counts with a CSS animation, not with a timer.
  expect(toast.querySelector('[data-timer-status]')).toHaveStyle({ animationDuration: '5000ms' });
});

test('a menu item is marked below its path, leaves Ctrl+click to the browser, and adds one step to the history', async () => {
  await open('/organizations', USERS.client);
  const item = screen.getByRole('link', { name: 'Alerts' });
  expect(item).not.toHaveAttribute('aria-current');

  let wasPrevented;
  function stopNavigation(event) {
    wasPrevented = event.defaultPrevented;
    event.preventDefault();
  }
  window.addEventListener('click', stopNavigation, { once: true });
  fireEvent.click(item, { ctrlKey: true });
  expect(wasPrevented).toBe(false);
  expect(location.pathname).toBe('/organizations');

  const steps = history.length;
  fireEvent.click(item);
  fireEvent.click(item);
  expect(location.pathname + location.search).toBe(item.getAttribute('href'));
  expect(history.length).toBe(steps + 1);
  expect(item).toHaveAttribute('aria-current', 'page');

  history.pushState(null, '', `/alerts/allow-list${location.search}`);
  fireEvent.popState(window);
  expect(document.querySelector('h1')).toHaveTextContent('/alerts/allow-list');
  expect(item).toHaveAttribute('aria-current', 'page');
});
