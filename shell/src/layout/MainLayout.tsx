import { OverlayDrawer } from '@fluentui/react-components';
import { tokens } from '@redoubt/shared-ui';
import { useCallback, useEffect, useState, type ReactElement, type ReactNode } from 'react';
import { styled } from 'styled-components';
import { useMediaQuery } from '../core/use-media-query';
import { useCurrentHost } from '../host/host-context';
import { ReloadOffer } from '../remotes/ReloadOffer';
import { useRemotes } from '../remotes/remotes-context';
import { DockedSidebar } from '../sidebar/DockedSidebar';
import { Sidebar, SIDEBAR_WIDTH } from '../sidebar/Sidebar';
import { TopBar } from '../top-bar/TopBar';

const DESKTOP = '(min-width: 1264px)';
const IDLE_AFTER_MS = 2000;

const Column = styled.div`
  display: flex;
  flex: 1;
  flex-direction: column;
  min-width: 0;
`;

const Content = styled.main`
  display: flex;
  flex: 1;
  min-height: 0;
  outline: none;
`;

const SkipLink = styled.a`
  position: fixed;
  z-index: 10;
  top: 8px;
  left: 8px;
  padding: ${tokens.spacingVerticalS} ${tokens.spacingHorizontalM};
  border-radius: ${tokens.borderRadiusMedium};
  color: ${tokens.colorNeutralForegroundOnBrand};
  background: ${tokens.colorBrandBackground};

  &:not(:focus) {
    translate: 0 -200%;
  }
`;

/** Whether the browser's data saver is on. */
function savesData(): boolean {
  return Boolean((navigator as { connection?: { saveData?: boolean } }).connection?.saveData);
}

export function MainLayout({ children }: { children: ReactNode }): ReactElement {
  const { config } = useCurrentHost();
  const remotes = useRemotes();
  const desktop = useMediaQuery(DESKTOP);
  const [menuOpen, setMenuOpen] = useState(false);
  const openMenu = useCallback(() => setMenuOpen(true), []);

  useEffect(() => {
    if (savesData()) return;
    // A remote that only adds to slots runs no code until one of them is opened.
    const withViews = config.remotes.filter(({ views }) => views.length > 0);
    const idle = setTimeout(() => withViews.forEach(remotes.preload), IDLE_AFTER_MS);
    return () => clearTimeout(idle);
  }, [config, remotes]);

  return (
    <>
      <SkipLink href="#content">Skip to the content</SkipLink>
      {desktop ? (
        <DockedSidebar />
      ) : (
        <OverlayDrawer
          aria-label="Menu"
          style={{ width: SIDEBAR_WIDTH }}
          open={menuOpen}
          onOpenChange={() => setMenuOpen(false)}
        >
          <Sidebar onNavigate={() => setMenuOpen(false)} />
        </OverlayDrawer>
      )}
      <Column>
        <TopBar onOpenMenu={desktop ? undefined : openMenu} />
        <ReloadOffer />
        <Content id="content" tabIndex={-1}>
          {children}
        </Content>
      </Column>
    </>
  );
}
