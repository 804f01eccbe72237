import { Button, Tooltip, type ButtonProps } from '@fluentui/react-components';
import type { ComponentProps, ReactElement } from 'react';

type IconButtonProps = Omit<ComponentProps<'button'>, 'children'> & {
  label: string;
  icon: ReactElement;
  size?: ButtonProps['size'];
};

/** A button with only an icon, named for pointers by a tooltip and for screen readers by the same. */
export function IconButton({ label, ...button }: IconButtonProps): ReactElement {
  return (
    <Tooltip content={label} relationship="label">
      <Button appearance="subtle" {...button} />
    </Tooltip>
  );
}
