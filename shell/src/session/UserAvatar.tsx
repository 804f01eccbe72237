import type { User } from '@redoubt/shared-contracts/auth';
import { tokens } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { styled } from 'styled-components';

/** As Fluent's `Avatar` looks. That would bring its badges and its 30 colours to every first screen. */
const Circle = styled.span`
  position: relative;
  display: inline-grid;
  flex: none;
  place-items: center;
  width: 28px;
  height: 28px;
  overflow: clip;
  border-radius: ${tokens.borderRadiusCircular};
  font-size: ${tokens.fontSizeBase200};
  font-weight: ${tokens.fontWeightSemibold};
  line-height: 1;
  color: ${tokens.colorNeutralForegroundStaticInverted};
  background: ${tokens.colorBrandBackgroundStatic};

  img {
    position: absolute;
    width: 100%;
    height: 100%;
    object-fit: cover;
  }
`;

/** Always beside the user's name, or inside a named button, so screen readers skip it. */
export function UserAvatar({ user }: { user: User }): ReactElement {
  const initials = [user.first_name, user.last_name].map((name) => [...name][0] ?? '').join('');
  return (
    <Circle aria-hidden>
      {initials.toUpperCase()}
      {user.profileImage && <img src={user.profileImage} alt="" />}
    </Circle>
  );
}
