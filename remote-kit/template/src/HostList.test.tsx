import { anAgent } from '@redoubt/shared-screens/testing';
import { renderView, testHost } from '@redoubt/shared-ui/testing';
import { screen } from '@testing-library/react';
import remote from './remote';

/** Answers as the API does, from these agents. */
function hostWith(...agents) {
  return testHost(({ path, query }) => {
    const found = agents.filter(({ hostname }) => hostname.includes(query?.search ?? ''));
    return path === '/agents/count' ? { total: found.length } : found;
  });
}

test('it lists the hosts that match the search', async () => {
  await renderView(remote, 'list', hostWith(anAgent('web-1'), anAgent('db-1')), '/?search=web');
  expect(await screen.findByText('web-1')).toBeVisible();
  expect(screen.queryByText('db-1')).toBeNull();
});

test('with no hosts, it says what to do next', async () => {
  await renderView(remote, 'list', hostWith());
  expect(await screen.findByRole('link', { name: 'Downloads' })).toBeVisible();
});
