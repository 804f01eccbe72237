import { ShieldErrorFilled } from '@fluentui/react-icons/svg/shield-error';
import { tokens, withOrganization } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { useSelector } from 'react-redux';
import { Link } from 'react-router-dom';
import { styled } from 'styled-components';
import { selectBanners } from '../live/banners';
import { selectOrganizationId } from '../session/selectors';

/** Where there is room it lies in the top bar, so that no row moves when it appears. */
const Area = styled.div`
  display: flex;
  flex: 1 1 0;
  gap: ${tokens.spacingHorizontalS};
  min-width: 0;

  @media (max-width: 1023px) {
    grid-area: 2 / 1 / 3 / -1;
    flex-direction: column;

    &:not(:empty) {
      padding-bottom: ${tokens.spacingVerticalS};
    }
  }
`;

const Message = styled(Link)`
  display: flex;
  flex: 1;
  align-items: center;
  gap: ${tokens.spacingHorizontalS};
  min-width: 0;
  padding: 6px ${tokens.spacingHorizontalM};
  border-radius: ${tokens.borderRadiusMedium};
  font-weight: ${tokens.fontWeightSemibold};
  color: #ffffff;
  background: ${tokens.colorStatusDangerBackground3};
  text-decoration: none;

  > svg {
    flex: none;
    font-size: 20px;
  }

  &:hover {
    text-decoration: underline;
  }

  > span {
    overflow-wrap: anywhere;
  }

  /* Two short lines fit the top bar's height. */
  @media (min-width: 1024px) {
    padding-block: 2px;
    box-sizing: border-box;
    min-height: 32px;
    font-size: ${tokens.fontSizeBase200};
    line-height: 14px;

    > span {
      display: -webkit-box;
      -webkit-box-orient: vertical;
      -webkit-line-clamp: 2;
      overflow: hidden;
    }
  }
`;

export function Banners(): ReactElement {
  const organization = useSelector(selectOrganizationId);
  const shown = Object.entries(useSelector(selectBanners)).filter(([, { total }]) => total > 0);
  return (
    <Area aria-live="assertive">
      {shown.map(([path, { message, to = '/' }]) => (
        <Message key={path} to={withOrganization(to, organization)} title={message}>
          <ShieldErrorFilled />
          <span>{message}</span>
        </Message>
      ))}
    </Area>
  );
}
