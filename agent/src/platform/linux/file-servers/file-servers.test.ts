import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRootOutsideContainer } from '../../../testing/kernel';
import { testIf } from '../../../testing/preconditions';
import { hasSamba, startSamba } from '../../../testing/samba';
import { afterTest, eventually, scratchFolder } from '../../../testing/scratch';
import { canonicalAddress } from '../../addresses';
import { descriptorsOf, processIds, statusOf } from '../proc';
import { processControl } from '../process-control';
import { holdsSharedLock } from './samba-locks';
import { findSession } from './samba-sessions';
import { serverKindOf } from './server-programs';
import { peerAddressOf, readAddress } from './sockets';

const withSamba = testIf(() => isRootOutsideContainer() && hasSamba());

test('an address has one spelling, whichever way the kernel or a person writes it', () => {
  const printed = [
    '0700A8C0',
    '0000000000000000FFFF00000700A8C0',
    'B80D01200000000000000000070000F0',
  ];
  expect(printed.map(readAddress)).toEqual(['192.168.0.7', '192.168.0.7', '2001:db8::f000:7']);
  const typed = ['::FFFF:c0a8:7', 'FE80:0::1%eth0', '1.2.3', '1.2.3.4 }'];
  expect(typed.map(canonicalAddress)).toEqual(['192.168.0.7', 'fe80::1', undefined, undefined]);
});

test('a server is known by its program, in a folder of the system', () => {
  const paths = [
    '/usr/libexec/openssh/sshd-session',
    '/usr/local/samba/sbin/smbd',
    '/home/a/usr/smbd',
  ];
  expect(paths.map(serverKindOf)).toEqual(['sshd', 'smbd', undefined]);
});

/** A session that makes and removes a folder without pause. */
async function busySession() {
  const server = await startSamba(scratchFolder());
  afterTest(server.stop);
  const [program, ...args] = server.client({ user: 'bin', address: '::1' });
  const client = spawn('stdbuf', ['-i0', program, ...args], {
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  afterTest(() => client.kill('SIGKILL'));
  client.stdin.on('error', () => undefined).write('mkdir a\nrmdir a\n'.repeat(500_000));
  const pid = await eventually(() => {
    const children = processIds().filter((each) => statusOf(each)?.parent === server.pid);
    const session = children.find((each) => peerAddressOf(each) === '::1');
    expect(session).toBeDefined();
    return session;
  });
  return { server, pid };
}

withSamba("the table of sessions names no client for another process's id or time", async () => {
  const { server, pid } = await busySession();
  const file = [...descriptorsOf(server.pid).values()].find((path) => /session_global/.test(path));
  const expected = { address: '::1', accounts: ['bin'] };
  await eventually(() => expect(findSession(fs.readFileSync(file), pid, 0)).toEqual(expected));
  const table = fs.readFileSync(file);
  expect(findSession(table, server.pid, 0)).toBeUndefined();
  expect(findSession(table, pid, Date.now() + 1000)).toBeUndefined();
  for (let length = table.length - 4096; length < table.length; length += 7)
    expect([undefined, expected]).toContainEqual(findSession(table.subarray(0, length), pid, 0));
});

withSamba('a session is not left suspended inside a lock that other clients need', async () => {
  const { pid } = await busySession();
  const session = statusOf(pid);
  async function isLockedAfter(suspend: () => void) {
    suspend();
    while (!statusOf(pid).stopped) await sleep(1);
    const isLocked = holdsSharedLock(pid);
    processControl.resume(session);
    await sleep(1);
    return isLocked;
  }
  // A bare signal does leave it there, about once in a hundred times.
  let tries = 0;
  while (!(await isLockedAfter(() => process.kill(pid, 'SIGSTOP'))))
    expect(++tries).toBeLessThan(5000);
  for (let round = 0; round < 150; round++)
    expect(await isLockedAfter(() => processControl.suspend(session))).toBe(false);
});
