import { agentArchiveName } from '@redoubt/shared-contracts/archive-name';
import type { AgentArchive, AgentRelease } from '@redoubt/shared-contracts/downloads';
import { WINDOWS } from '@redoubt/shared-contracts/windows';
import { Caption, Muted, Row, Stack, TextButton, useHost } from '@redoubt/shared-ui';
import { CodeBlock } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';

function FileLink({ name }: { name: string }): ReactElement {
  return (
    <TextButton inline href={`${useHost().config.download_base_url}/${name}`} target="_blank">
      {name}
    </TextButton>
  );
}

export function WindowsZipLink({ release }: { release: AgentRelease }): ReactElement {
  return <FileLink name={agentArchiveName(release.version, WINDOWS, 'x64')} />;
}

export function Archive({
  name,
  platform,
  architecture,
  node_version,
  bytes,
  sha256,
}: AgentArchive): ReactElement {
  const target = platform === WINDOWS ? `Windows on ${architecture}` : architecture;
  const requirements = architecture
    ? `For ${target}, with Node ${node_version}. Needs nothing else on the host.`
    : 'For any processor. Needs Node 20 or newer on the host.';
  return (
    <Stack $gap="small">
      <Row>
        <FileLink name={name} />
        <Caption>
          {(bytes / 1e6).toFixed(1)} MB. {requirements} Its SHA-256 is:
        </Caption>
      </Row>
      <CodeBlock label={`SHA-256 for ${target ?? 'any processor'}`} text={sha256} />
    </Stack>
  );
}

export function Files({
  release: { elsewhere, archives },
}: {
  release: AgentRelease;
}): ReactElement {
  const { config } = useHost();
  return (
    <>
      <Muted as="p">
        The command runs <FileLink name="install.sh" />, which picks the archive that fits the host
        and checks it against <FileLink name="SHA256SUMS" />.
        {elsewhere && ` They come from ${new URL(config.download_base_url).host}.`}
      </Muted>
      {archives
        .filter(({ platform }) => platform !== WINDOWS)
        .map((archive) => (
          <Archive key={archive.name} {...archive} />
        ))}
    </>
  );
}
