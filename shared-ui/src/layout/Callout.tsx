import {
  MessageBar,
  MessageBarActions,
  MessageBarBody,
  MessageBarTitle,
  makeStyles,
} from '@fluentui/react-components';
import type { ReactElement, ReactNode } from 'react';

const useStyles = makeStyles({
  bar: { flexShrink: 0, overflowWrap: 'anywhere' },
});

interface CalloutProps {
  intent?: 'info' | 'success' | 'warning' | 'error';
  title?: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** A message that stays in the page. Problems are read out as they appear. */
export function Callout({ intent = 'info', title, actions, children }: CalloutProps): ReactElement {
  const styles = useStyles();
  const isProblem = intent === 'error' || intent === 'warning';
  return (
    <MessageBar
      className={styles.bar}
      intent={intent}
      layout="multiline"
      role={isProblem ? 'alert' : 'status'}
    >
      <MessageBarBody>
        {title && <MessageBarTitle>{title}</MessageBarTitle>}
        {children}
      </MessageBarBody>
      {actions && <MessageBarActions>{actions}</MessageBarActions>}
    </MessageBar>
  );
}
