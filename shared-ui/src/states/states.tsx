import { Button, tokens } from '@fluentui/react-components';
import { ArrowClockwiseRegular } from '@fluentui/react-icons/svg/arrow-clockwise';
import { WarningRegular } from '@fluentui/react-icons/svg/warning';
import type { ReactElement, ReactNode } from 'react';
import { styled } from 'styled-components';
import { Heading, Muted, Row, Stack } from '../layout/primitives';

const Centred = styled(Stack)`
  align-items: center;
  max-width: 32rem;
  margin: auto;
  padding: ${tokens.spacingVerticalXXXL} ${tokens.spacingHorizontalL};
  text-align: center;
  overflow-wrap: anywhere;
`;

const Emblem = styled.div<{ $failed: boolean }>`
  display: grid;
  place-items: center;
  width: 56px;
  height: 56px;
  border-radius: ${tokens.borderRadiusCircular};
  font-size: 28px;
  color: ${({ $failed }) => ($failed ? tokens.colorStatusWarningForeground1 : tokens.colorBrandForeground2)};
  background: ${({ $failed }) => ($failed ? tokens.colorStatusWarningBackground1 : tokens.colorBrandBackground2)};
`;

interface EmptyStateProps {
  icon: ReactElement;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  actions?: ReactNode;
  failed?: boolean;
}

export function EmptyState({
  icon,
  title,
  children,
  actions,
  failed = false,
}: EmptyStateProps): ReactElement {
  return (
    <Centred role={failed ? 'alert' : undefined}>
      <Emblem $failed={failed}>{icon}</Emblem>
      <Heading>{title}</Heading>
      {children && <Muted as="div">{children}</Muted>}
      {actions && <Row>{actions}</Row>}
    </Centred>
  );
}

interface FailedStateProps {
  title: string;
  cause: ReactNode;
  /** Absent where trying again cannot help. */
  onRetry?: () => void;
  /** Further ways out, after Retry. */
  actions?: ReactNode;
}

/** Stands where something could not be shown, so that the gap is never read as "all quiet". */
export function FailedState({ title, cause, onRetry, actions }: FailedStateProps): ReactElement {
  const ways = (onRetry ?? actions) && (
    <>
      {onRetry && (
        <Button appearance="primary" icon={<ArrowClockwiseRegular />} onClick={onRetry}>
          Retry
        </Button>
      )}
      {actions}
    </>
  );
  return (
    <EmptyState failed icon={<WarningRegular />} title={title} actions={ways}>
      {cause}
    </EmptyState>
  );
}
