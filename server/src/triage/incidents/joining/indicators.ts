/** What a finding has that others may share. */
import { createHash } from 'node:crypto';
import { normalisePath } from '@redoubt/detection/allow-list';
import type { Finding, FindingProcess, ProcessDetails } from '@redoubt/shared-contracts/findings';
import type { Row } from '../../../core/database/tables';
import type { IndicatorKind } from '../../../core/database/tables/incidents';
import type { Host } from '../../../core/hosts/keys';
import { isKnown, processName, scriptName } from '../../../fleet/process-names';
import { isCommonName, isCommonProgram, normaliseAccount, normaliseProgram } from './common';

const LOOPBACK = /^(127\.|::1$)/;

export type Indicator = Pick<
  Row<'alert_indicators'>,
  'key' | 'kind' | 'value' | 'joins' | 'is_ancestor'
>;
type Subject = Pick<Finding, 'process' | 'remote_client'>;

/** It is stored: keep it stable. */
function keyOf(kind: IndicatorKind, normalised: string): string {
  const digest = createHash('sha256').update(`${kind} ${normalised}`).digest('hex');
  return digest.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
}

function indicator(
  kind: IndicatorKind,
  value: string,
  normalised: string,
  joins = true,
): Indicator {
  return { key: keyOf(kind, normalised), kind, value, joins, is_ancestor: false };
}

/** An interpreter counts as its script. */
function ofProgram(details: ProcessDetails): Indicator[] {
  const process: FindingProcess = { ...details, attribution: 'certain', parents: [] };
  if (!isKnown(process)) return [];
  const script = scriptName(process);
  const name = script ?? processName(process);
  const path = script ? process.script : process.path;
  const hash = script ? undefined : process.sha256?.toLowerCase();
  if (isCommonProgram(name, path)) return [];
  return [
    ...(isCommonName(name) ? [] : [indicator('program', name, normaliseProgram(name))]),
    ...(hash ? [indicator('hash', hash, hash)] : []),
    ...(path ? [indicator('path', path, normalisePath(path), isCommonName(name))] : []),
  ];
}

export function accountOf(
  { process, remote_client }: Subject,
  hostname: string,
): Indicator | undefined {
  const user = remote_client ? remote_client.user : process.user;
  if (!user?.trim()) return undefined;
  const account = normaliseAccount(user, hostname);
  return indicator('account', user, account ?? `common ${user.toLowerCase()}`, !!account);
}

export function indicatorsOf(subject: Subject, host: Omit<Host, 'organization_id'>): Indicator[] {
  const { process, remote_client } = subject;
  const address = remote_client?.address.toLowerCase();
  const account = accountOf(subject, host.hostname);
  // A file server's own program, and what started it, say nothing of its client.
  const [own, ...ancestors] = remote_client
    ? []
    : [process.attribution === 'unknown' ? {} : process, ...process.parents].map(ofProgram);
  return [
    indicator('host', host.hostname, host.id),
    ...(account ? [account] : []),
    ...(address ? [indicator('address', address, address, !LOOPBACK.test(address))] : []),
    ...(own ?? []),
    ...ancestors.flat().map((each) => ({ ...each, is_ancestor: true })),
  ];
}
