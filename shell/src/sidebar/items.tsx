import { CounterBadge } from '@fluentui/react-components';
import { tokens, VisuallyHidden, withOrganization } from '@redoubt/shared-ui';
import { memo, type MouseEvent, type ReactElement, type ReactNode } from 'react';
import { useSelector } from 'react-redux';
import { styled } from 'styled-components';
import { useCurrentHost } from '../host/host-context';
import { selectCounts } from '../live/counts';
import { useRemotes } from '../remotes/remotes-context';
import { selectOrganizationId } from '../session/selectors';
import type { MenuView } from './menu';
import { menuIcon } from './menu-icons';

/** Text that the mini variant hides visually and keeps for screen readers. */
export const Label = styled.span`
  flex: 1;
  min-width: 0;
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;

  [data-mini='true'] & {
    position: absolute;
    width: 1px;
    opacity: 0;
  }
`;

export const Item = styled.button`
  position: relative;
  display: flex;
  flex: none;
  align-items: center;
  gap: ${tokens.spacingHorizontalM};
  height: 38px;
  padding: 0 ${tokens.spacingHorizontalS} 0 26px;
  border: 0;
  border-radius: ${tokens.borderRadiusMedium};
  font: inherit;
  color: ${tokens.colorNeutralForeground2};
  background: none;
  text-align: start;
  text-decoration: none;
  cursor: pointer;

  > svg {
    flex: none;
    font-size: 20px;
  }

  &:hover {
    background: ${tokens.colorNeutralBackground3Hover};
  }

  &[aria-current='page'],
  &[data-parent-of-page='true'] {
    font-weight: ${tokens.fontWeightSemibold};
    color: ${tokens.colorNeutralForeground1};
    background: ${tokens.colorNeutralBackground1};
    box-shadow: ${tokens.shadow2};

    > svg {
      color: ${tokens.colorBrandForeground1};
    }
  }
`;

const Count = styled.span`
  display: flex;

  [data-mini='true'] & {
    position: absolute;
    top: 1px;
    left: 40px;
  }
`;

function LiveCount({ path }: { path: string }): ReactNode {
  const total = useSelector(selectCounts)[path];
  if (total === undefined || total === 0) return null;
  return (
    <Count>
      <CounterBadge
        aria-hidden
        color={total ? 'danger' : 'informative'}
        count={total ?? 0}
        overflowCount={999}
      >
        {total === null ? '?' : undefined}
      </CounterBadge>
      <VisuallyHidden>{total === null ? ' count unknown' : ` ${total} open`}</VisuallyHidden>
    </Count>
  );
}

interface ViewItemProps {
  view: MenuView;
  /** The open page is this view, or has a path below it. */
  isCurrent: boolean;
  /** The open page is reached from this item, though its path does not say so. */
  isParentOfPage: boolean;
  onNavigate?: () => void;
}

/** Not the router's `NavLink`, with which every item would render again on every move. */
export const ViewItem = memo(function ViewItem({
  view,
  isCurrent,
  isParentOfPage,
  onNavigate,
}: ViewItemProps): ReactElement {
  const remotes = useRemotes();
  const { navigate } = useCurrentHost();
  const href = withOrganization(view.path, useSelector(selectOrganizationId));
  const Icon = menuIcon(view.menu.icon);

  function follow(event: MouseEvent): void {
    onNavigate?.();
    // These ask the browser for a new tab, a new window or a download.
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const { pathname, search, hash } = window.location;
    navigate(href, { replace: href === pathname + search + hash });
  }

  return (
    <Item
      as="a"
      href={href}
      aria-current={isCurrent ? 'page' : undefined}
      onPointerEnter={() => remotes.preload(view.remote)}
      onClick={follow}
      data-parent-of-page={isParentOfPage}
    >
      <Icon />
      <Label>
        {view.menu.group && <VisuallyHidden>{view.menu.group} </VisuallyHidden>}
        {view.menu.label}
      </Label>
      {view.menu.count && <LiveCount path={view.menu.count.path} />}
    </Item>
  );
});
