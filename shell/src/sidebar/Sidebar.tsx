import { BookOpenRegular } from '@fluentui/react-icons/svg/book-open';
import { SignOutRegular } from '@fluentui/react-icons/svg/sign-out';
import { Caption, tokens } from '@redoubt/shared-ui';
import { Fragment, type ReactNode } from 'react';
import { styled } from 'styled-components';
import { DefaultLogo } from '../layout/DefaultLogo';
import { useOrganizationLogo } from '../layout/use-organization-logo';
import { UserAvatar } from '../layout/UserAvatar';
import { viewsOf } from '../routing/access';
import { useCurrentHost, useShellSelector } from '../shell-context';
import { Item, Label, ViewItem } from './items';
import { menuFor } from './menu';

export const SIDEBAR_WIDTH = '15.625rem';
const LOGO_WIDTH = 180;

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

  img {
    max-width: 100%;
    max-height: 36px;
    object-fit: contain;
    object-position: left;
  }

  [data-mini='true'] &:has(img) {
    padding-left: 8px;
  }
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
  const logo = useOrganizationLogo(host);
  const user = useShellSelector((state) => state.login.currentUser);
  if (!user) return null;

  return (
    <Frame aria-label="Main" data-mini={mini}>
      <Brand>
        {logo && <img src={logo} width={LOGO_WIDTH} alt="Logo" />}
        {logo === null && <DefaultLogo markOnly={mini} />}
      </Brand>
      <Items>
        {menuFor(user, viewsOf(host.config)).map(({ heading, views }) => (
          <Fragment key={heading ?? ''}>
            {heading && (
              <GroupHeading>
                <Label>{heading}</Label>
              </GroupHeading>
            )}
            {views.map((view) => (
              <ViewItem key={view.path} view={view} onNavigate={onNavigate} />
            ))}
          </Fragment>
        ))}
        <Item as="a" href={host.config.documentation_url} target="_blank" rel="noreferrer">
          <BookOpenRegular />
          <Label>Documentation</Label>
        </Item>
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
