import type { FindingProcess } from '@redoubt/shared-contracts/findings';
import { Muted } from '@redoubt/shared-ui';
import { DrawerSection, Facts, Mono, PathText, printable } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { lazyPart } from '../../data';
import { ATTRIBUTION_NOTES } from '../alerts/ProcessName';

const ProcessTree = lazyPart(async () => (await import('./ProcessTree')).ProcessTree);

const TITLES = { certain: 'Process', probable: 'Process (probable)', unknown: 'Process (unknown)' };

export function ProcessEvidence({ process }: { process: FindingProcess }): ReactElement {
  const { attribution, name, pid, path, script, command_line, user, sha256, signer, parents } =
    process;
  const mark = {
    label: attribution === 'certain' ? 'Raised this alert' : 'May have raised this alert',
    isThreat: true,
  };
  return (
    <DrawerSection title={TITLES[attribution]}>
      <Muted>{ATTRIBUTION_NOTES[attribution]}</Muted>
      <Facts
        facts={{
          Name: name && printable(name),
          'Process id': pid,
          Path: path && <PathText path={path} copy />,
          Script: script && <PathText path={script} copy />,
          'Command line': command_line && <Mono>{printable(command_line)}</Mono>,
          User: user && printable(user),
          'SHA-256': sha256 && <Mono>{sha256}</Mono>,
          Signer: signer && printable(signer),
        }}
      />
      {(attribution !== 'unknown' || parents.length > 0) && (
        <ProcessTree lines={[{ process, mark }]} />
      )}
    </DrawerSection>
  );
}
