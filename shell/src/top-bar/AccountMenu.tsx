import { InfoRegular } from '@fluentui/react-icons/svg/info';
import { KeyResetRegular } from '@fluentui/react-icons/svg/key-reset';
import { PhoneKeyRegular } from '@fluentui/react-icons/svg/phone-key';
import { PhoneLaptopRegular } from '@fluentui/react-icons/svg/phone-laptop';
import { SignOutRegular } from '@fluentui/react-icons/svg/sign-out';
import { Button, Caption, Stack } from '@redoubt/shared-ui';
import {
  Menu,
  MenuDivider,
  MenuItem,
  MenuList,
  MenuPopover,
  MenuTrigger,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactNode } from 'react';
import { useSelector } from 'react-redux';
import { viewsOf } from '../core/views';
import { useCurrentHost } from '../host/host-context';
import { DialogFailure } from '../remotes/DialogFailure';
import { PartOutlet } from '../remotes/PartOutlet';
import { selectUser } from '../session/selectors';
import { UserAvatar } from '../session/UserAvatar';

const PASSWORD_VIEW = 'update-password';

/** It also opens About, since a narrow screen has no version label. */
export function AccountMenu({ onAbout }: { onAbout: () => void }): ReactNode {
  const host = useCurrentHost();
  const user = useSelector(selectUser);
  const [changingPassword, setChangingPassword] = useState(false);
  if (!user) return null;

  const passwordView = viewsOf(host.config).find(({ id }) => id === PASSWORD_VIEW);
  const close = (): void => setChangingPassword(false);
  return (
    <>
      <Menu positioning="below-end">
        <MenuTrigger disableButtonEnhancement>
          <Button
            appearance="subtle"
            shape="circular"
            size="large"
            aria-label="Account"
            icon={<UserAvatar user={user} />}
          />
        </MenuTrigger>
        <MenuPopover style={{ minWidth: 150 }}>
          <Stack $gap="none" style={{ padding: 8, overflowWrap: 'anywhere' }}>
            <strong>{user.full_name}</strong>
            <Caption>{user.email}</Caption>
          </Stack>
          <MenuDivider />
          <MenuList>
            <MenuItem icon={<PhoneKeyRegular />} onClick={() => host.navigate('/mfa')}>
              MFA
            </MenuItem>
            <MenuItem
              icon={<KeyResetRegular />}
              disabled={!passwordView}
              onClick={() => setChangingPassword(true)}
            >
              Update Password
            </MenuItem>
            <MenuItem icon={<PhoneLaptopRegular />} onClick={() => host.navigate('/account')}>
              Sign-in and sessions
            </MenuItem>
            <MenuItem icon={<InfoRegular />} onClick={onAbout}>
              About
            </MenuItem>
            <MenuItem icon={<SignOutRegular />} onClick={host.session.end}>
              Logout
            </MenuItem>
          </MenuList>
        </MenuPopover>
      </Menu>
      {changingPassword && passwordView && (
        <PartOutlet
          part={passwordView}
          props={{ onClose: close }}
          failed={(failure) => (
            <DialogFailure {...failure} dialogTitle={passwordView.title} onClose={close} />
          )}
        />
      )}
    </>
  );
}
