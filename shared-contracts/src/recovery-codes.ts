/** What the server adds to an agent's codes for a damaged file. No schemas here, so the console may import it. */
import { whyNotKept } from './copy-codes';
import { WINDOWS_NO_COPIES } from './windows';

const SENTENCES = {
  restored: 'It is back at its path, verified.',
  restored_beside: 'It was changed after the attack, so the original is back beside it, verified.',
  failed: 'Restoring it failed.',
  agent_too_old: 'The agent is too old to keep copies.',
  not_reported: 'The agent has reported no copy of it.',
  no_agent: 'The host has no agent: it only ships its logs.',
  windows_agent: WINDOWS_NO_COPIES.cause,
  agent_revoked: 'The agent is revoked, so only root on the host can restore its copy.',
  cannot_restore: 'The agent does not offer to restore files at present.',
};

/** No agent may send these. */
export const SERVER_CODES: readonly string[] = Object.keys(SENTENCES);

/** For a damaged file's `recovery_code`. */
export function recoverySentence(code: string): string {
  if (code === 'kept') return 'The host holds a copy.';
  return SERVER_CODES.includes(code) ? SENTENCES[code as keyof typeof SENTENCES] : whyNotKept(code);
}
