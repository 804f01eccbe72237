import { NavigationRegular } from '@fluentui/react-icons/svg/navigation';
import { OptionsRegular } from '@fluentui/react-icons/svg/options';
import { Button, Caption, Row, tokens } from '@redoubt/shared-ui';
import { Badge, IconButton } from '@redoubt/shared-ui/workbench';
import { memo, useState, type ReactElement } from 'react';
import { styled } from 'styled-components';
import { SettingsPanel } from '../appearance/SettingsPanel';
import { useConfig } from '../core/config';
import { Jump } from '../jump/Jump';
import { OrganizationDropdown } from '../organization/OrganizationDropdown';
import { About } from '../remotes/About';
import { AccountMenu } from './AccountMenu';
import { Banners } from './Banners';
import { LiveIndicator } from './LiveIndicator';
import { NotificationsMenu } from './NotificationsMenu';

const Bar = styled.header`
  display: flex;
  flex: none;
  align-items: center;
  gap: 0 ${tokens.spacingHorizontalS};
  box-sizing: border-box;
  min-height: 48px;
  padding: 0 ${tokens.spacingHorizontalL} 0 ${tokens.spacingHorizontalXXL};
  border-bottom: 1px solid ${tokens.colorNeutralStroke2};

  @media (max-width: 1263px) {
    padding: 0 ${tokens.spacingHorizontalS};
  }

  /* A banner takes a second line. The others shrink rather than wrap. */
  @media (max-width: 1023px) {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    grid-template-rows: 47px;
  }
`;

const End = styled(Row)`
  flex: none;
  margin-left: auto;

  @media (max-width: 640px) {
    gap: 0;
  }
`;

const WideOnly = styled(Row)`
  @media (max-width: 640px) {
    display: none;
  }
`;

/** `onOpenMenu` is given where the sidebar is not on screen. Memoized, since the layout renders on every move. */
export const TopBar = memo(function TopBar({
  onOpenMenu,
}: {
  onOpenMenu?: () => void;
}): ReactElement {
  const config = useConfig();
  const [settingsOpen, setSettingsOpen] = useState(false);
  const [aboutOpen, setAboutOpen] = useState(false);
  return (
    <Bar>
      {onOpenMenu && (
        <IconButton label="Open the menu" icon={<NavigationRegular />} onClick={onOpenMenu} />
      )}
      <OrganizationDropdown />
      <Banners />
      <End $nowrap>
        <Jump />
        {config.sample_data && (
          <Badge appearance="tint" color="warning" title="This console holds sample data">
            Sample<WideOnly as="span">&nbsp;data</WideOnly>
          </Badge>
        )}
        <LiveIndicator />
        <WideOnly>
          <Button
            appearance="subtle"
            size="small"
            aria-label={`About v${CONSOLE_VERSION}`}
            onClick={() => setAboutOpen(true)}
          >
            <Caption>v{CONSOLE_VERSION}</Caption>
          </Button>
        </WideOnly>
        {config.show_future_features && <NotificationsMenu />}
        <IconButton
          label="Display settings"
          icon={<OptionsRegular />}
          onClick={() => setSettingsOpen(true)}
        />
        <AccountMenu onAbout={() => setAboutOpen(true)} />
      </End>
      <SettingsPanel open={settingsOpen} onClose={() => setSettingsOpen(false)} />
      {aboutOpen && <About onClose={() => setAboutOpen(false)} />}
    </Bar>
  );
});
