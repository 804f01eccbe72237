import { BookOpenRegular } from '@fluentui/react-icons/svg/book-open';
import { PersonSupportRegular } from '@fluentui/react-icons/svg/person-support';
import { SignOutRegular } from '@fluentui/react-icons/svg/sign-out';
import { BrandMark, Caption, tokens } from '@redoubt/shared-ui';
import { Fragment, useMemo, type ReactNode } from 'react';
import { useSelector } from 'react-redux';
import { matchPath, useLocation } from 'react-router-dom';
import { styled } from 'styled-components';
import { selectBrand } from '../appearance/brand';
import { useBranding } from '../appearance/use-branding';
import { isEnabledIn, viewsOf } from '../core/views';
import { useCurrentHost } from '../host/host-context';
import { selectOrganization, selectUser } from '../session/selectors';
import { UserAvatar } from '../session/UserAvatar';
import { Item, Label, ViewItem } from './items';
import { manualUrl } from './manual-url';
import { menuFor, type MenuGroup } from './menu';

export const SIDEBAR_WIDTH = '15.625rem';

const Frame = styled.nav`
  display: flex;
  flex-direction: column;
  box-sizing: border-box;
  width: 100%;
  height: 100%;
  border-right: 1px solid ${tokens.colorNeutralStroke2};
  background: ${tokens.colorNeutralBackground3};
`;

const Brand = styled.div`
  display: flex;
  flex: none;
  align-items: center;
  height: 48px;
  padding: 0 8px 0 34px;
`;

const Items = styled.div`
  display: flex;
  flex-direction: column;
  gap: 2px;
  padding: ${tokens.spacingVerticalS} ${tokens.spacingHorizontalM};
  overflow: hidden auto;
`;

const GroupHeading = styled(Caption)`
  position: relative;
  display: flex;
  flex: none;
  height: 16px;
  padding: ${tokens.spacingVerticalM} 0 ${tokens.spacingVerticalXS} 26px;
  font-weight: ${tokens.fontWeightSemibold};
`;

const UserGroup = styled(Items)`
  flex: none;
  margin-top: auto;
  border-top: 1px solid ${tokens.colorNeutralStroke2};
`;

const Identity = styled.div`
  position: relative;
  display: flex;
  align-items: center;
  gap: ${tokens.spacingHorizontalS};
  height: 40px;
  padding-left: 22px;
  font-weight: ${tokens.fontWeightSemibold};
`;

interface SidebarProps {
  /** Icons only. */
  mini?: boolean;
  onNavigate?: () => void;
  /** Last in the user group. */
  children?: ReactNode;
}

export function Sidebar({ mini = false, onNavigate, children }: SidebarProps): ReactNode {
  const host = useCurrentHost();
  const branding = useBranding();
  const brand = useSelector(selectBrand);
  const user = useSelector(selectUser);
  const organization = useSelector(selectOrganization);
  const { pathname } = useLocation();
  const allViews = useMemo(() => viewsOf(host.config), [host.config]);
  if (!user) return null;

  const offered = allViews.filter((view) => isEnabledIn(organization, view));
  const within = offered.find(({ path }) => path && matchPath(path, pathname))?.within;
  const menu = menuFor(user, offered);
  const group = ({ heading, views }: MenuGroup): ReactNode => (
    <Fragment key={heading ?? ''}>
      {heading && (
        <GroupHeading>
          <Label>{heading}</Label>
        </GroupHeading>
      )}
      {views.map((view) => (
        <ViewItem
          key={view.path}
          view={view}
          isCurrent={matchPath({ path: view.path, end: false }, pathname) !== null}
          isParentOfPage={view.path === within}
          onNavigate={onNavigate}
        />
      ))}
    </Fragment>
  );

  return (
    <Frame aria-label="Main" data-mini={mini}>
      <Brand>
        <BrandMark look={branding} iconOnly={mini} />
      </Brand>
      <Items>
        {menu.filter(({ heading }) => !heading).map(group)}
        <Item
          as="a"
          href={manualUrl(host.config, brand, organization)}
          target="_blank"
          rel="noreferrer"
        >
          <BookOpenRegular />
          <Label>Documentation</Label>
        </Item>
        {brand?.support_url && (
          <Item as="a" href={brand.support_url} target="_blank" rel="noreferrer">
            <PersonSupportRegular />
            <Label>Support</Label>
          </Item>
        )}
        {menu.filter(({ heading }) => heading).map(group)}
      </Items>
      <UserGroup role="group" aria-label="You">
        <Identity>
          <UserAvatar user={user} />
          <Label title={user.email}>
            {user.first_name} {user.last_name}
          </Label>
        </Identity>
        <Item type="button" onClick={host.session.end}>
          <SignOutRegular />
          <Label>Logout</Label>
        </Item>
        {children}
      </UserGroup>
    </Frame>
  );
}
