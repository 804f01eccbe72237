/** The sample is what a browser held after a sign-in and a change of every display setting, but for its tokens. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { selectPreferences } from './appearance/preferences';
import { selectOrganizationId } from './session/selectors';
import { startShell } from './testing/start-shell';

const SAMPLE = join(__dirname, '../../compatibility/format-2/local-storage.json');

test('a browser of format 2 keeps its session, its organization and its display settings', async () => {
  const stored = JSON.parse(readFileSync(SAMPLE, 'utf8'));
  Object.assign(localStorage, stored);
  jest.setSystemTime((Number(stored.redoubt_token_expiry) - 3600) * 1000);
  const user = JSON.parse(stored.redoubt_user_info);
  const chosen = { ...user.organizations[0], entity_id: stored.redoubt_current_organization };

  const shell = await startShell({}, { ...user, organizations: [...user.organizations, chosen] });

  expect(fetch).toHaveBeenCalledWith(
    '/api/user',
    expect.objectContaining({
      headers: expect.objectContaining({ authorization: `Bearer ${stored.redoubt_token}` }),
    }),
  );
  expect(selectOrganizationId(shell.state())).toBe(stored.redoubt_current_organization);
  expect(selectPreferences(shell.state())).toEqual(JSON.parse(stored.redoubt_preferences));
});
