import { randomUUID } from 'node:crypto';
import type { TestServer } from './harness';

/** Only the row, for tests that never sign in through it. */
export async function insertIdentityProvider(server: TestServer, organization_id: string) {
  const id = randomUUID();
  const blank = {
    label: '',
    issuer: '',
    client_id: '',
    metadata: JSON.stringify({ authorization_endpoint: server.url }),
    domains: [],
    required: false,
  };
  await server.database.unscoped
    .insertInto('identity_providers')
    .values({ ...blank, id, organization_id })
    .execute();
  return id;
}
