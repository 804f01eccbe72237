import {
  Button,
  Menu,
  MenuButton,
  MenuList,
  MenuPopover,
  MenuTrigger,
} from '@fluentui/react-components';
import { MoreHorizontalRegular } from '@fluentui/react-icons/svg/more-horizontal';
import type { ReactElement, ReactNode } from 'react';

/** The actions of one row, as `MenuItem`s. `name` says which row. */
export function RowMenu({ name, children }: { name: string; children: ReactNode }): ReactElement {
  return (
    <Menu positioning="below-end">
      <MenuTrigger disableButtonEnhancement>
        <Button
          appearance="subtle"
          size="small"
          aria-label={`Actions for ${name}`}
          icon={<MoreHorizontalRegular />}
        />
      </MenuTrigger>
      <MenuPopover>
        <MenuList>{children}</MenuList>
      </MenuPopover>
    </Menu>
  );
}

interface ActionMenuProps {
  label: string;
  icon?: ReactElement;
  small?: boolean;
  children: ReactNode;
}

/** A button that opens `MenuItem`s. */
export function ActionMenu({ label, icon, small, children }: ActionMenuProps): ReactElement {
  return (
    <Menu positioning={{ autoSize: 'height' }}>
      <MenuTrigger disableButtonEnhancement>
        <MenuButton icon={icon} size={small ? 'small' : 'medium'}>
          {label}
        </MenuButton>
      </MenuTrigger>
      <MenuPopover>
        <MenuList>{children}</MenuList>
      </MenuPopover>
    </Menu>
  );
}
