/** Made-up logs, as small as their layouts allow, so that a request can be at two limits at once. */
import { INGEST_LIMITS } from '@redoubt/shared-contracts/limits';
import { MB } from './shipper';

export const MAX_BODY = INGEST_LIMITS.bodyMegabytes * MB;
const START = Date.UTC(2026, 2, 1, 10);

export interface Event {
  id: 1 | 11 | 26;
  number: number;
  host?: string;
  data: Record<string, string>;
}

const timeOf = ({ number }: Event): string => new Date(START + number * 5).toISOString();

export function asJson(event: Event): string {
  const { id: EventID, number: RecordNumber, host: Hostname = 'WS-01', data } = event;
  return JSON.stringify({ EventID, RecordNumber, Hostname, UtcTime: timeOf(event), ...data });
}

export function asXml(event: Event): string {
  const { id, host = 'WS-01', data } = event;
  const fields = Object.entries({ UtcTime: timeOf(event), ...data })
    .map(([name, text]) => `<Data Name='${name}'>${text}</Data>`)
    .join('');
  return `<Event><System><Provider Name='Microsoft-Windows-Sysmon'/><EventID>${id}</EventID><Computer>${host}</Computer></System><EventData>${fields}</EventData></Event>`;
}

/** A document is saved, which the rules score and do not alert on. */
export function saved(number: number, host?: string): Event {
  const data = { Image: 'C:\\w.exe', TargetFilename: `D:\\${number % 97}\\${number}.docx` };
  return { id: 11, number, host, data };
}

export function processNamed(name: string, pid: number): Record<string, string> {
  return { ProcessGuid: `{${pid}}`, ProcessId: String(pid), Image: `C:\\Tools\\${name}.exe` };
}

/** Each is by a program of its own, and so opens an alert of its own. The command is only text. */
export function destructive(number: number): Event {
  const command = { OriginalFileName: 'VSSADMIN.EXE', CommandLine: 'tool delete shadows /all' };
  return { id: 1, number, data: { ...processNamed(`tool-${number}`, number + 10), ...command } };
}

/** A document is replaced, in two events, by one of ten programs. */
export function replacing(number: number, host?: string): Event {
  const file = Math.floor(number / 2);
  const TargetFilename = `D:\\${file % 97}\\${file}.docx${number % 2 ? '' : '.sealed'}`;
  const process = processNamed(`locker-${file % 10}`, 10 + (file % 10));
  return { id: number % 2 ? 26 : 11, number, host, data: { ...process, TargetFilename } };
}

/** With `bytes`, the lines are filled out with blanks to just that many. */
export function linesOf(count: number, line: (index: number) => string, bytes = 0): Buffer {
  const lines = Array.from({ length: count }, (_, index) => line(index));
  const spare = Math.max(0, bytes - lines.reduce((sum, { length }) => sum + length + 1, 0));
  const blanks = ' '.repeat(spare / count);
  return Buffer.from(
    lines
      .map((text) => `${text}${blanks}\n`)
      .join('')
      .padEnd(bytes),
  );
}
