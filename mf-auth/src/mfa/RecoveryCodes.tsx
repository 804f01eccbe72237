import { ArrowDownloadRegular } from '@fluentui/react-icons/svg/arrow-download';
import { Button, Heading, Muted, Row } from '@redoubt/shared-ui';
import { CodeBlock, Panel, saveFile } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';

interface RecoveryCodesProps {
  codes: string[];
  /** The shell knows that MFA is on, so leaving will not lead back here. */
  ready: boolean;
  onDone: () => void;
}

export function RecoveryCodes({ codes, ready, onDone }: RecoveryCodesProps): ReactElement {
  const text = codes.join('\n');
  return (
    <Panel>
      <Heading>Save your recovery codes</Heading>
      <Muted>
        If you lose your phone, each of these signs you in once. They are not shown again.
      </Muted>
      <CodeBlock label="Recovery codes" text={text} />
      <Row>
        <Button appearance="primary" disabled={!ready} onClick={onDone}>
          I have saved them
        </Button>
        <Button
          icon={<ArrowDownloadRegular />}
          onClick={() => saveFile('recovery-codes.txt', new Blob([text, '\n']))}
        >
          Download
        </Button>
      </Row>
    </Panel>
  );
}
