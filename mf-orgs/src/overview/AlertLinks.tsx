import type { Variant } from '@redoubt/shared-contracts/findings';
import { AppLink, Muted, VisuallyHidden } from '@redoubt/shared-ui';
import { formatCount } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { listLink } from './links';

interface AlertLinksProps {
  counts: Record<Variant, number>;
  query: Record<string, string>;
  /** For a table's cell, where a bare figure means ransomware. */
  short?: boolean;
}

/** Each variant has a queue of its own, and so a link of its own. */
export function AlertLinks({ counts, query, short }: AlertLinksProps): ReactElement {
  const variants = (Object.keys(counts) as Variant[]).filter((each) => counts[each] > 0);
  if (!variants.length) return <Muted>{short ? 0 : 'None'}</Muted>;
  return (
    <span>
      {variants.map((variant, index) => {
        const Name = short && variant === 'ransomware' ? VisuallyHidden : 'span';
        return (
          <span key={variant} title={`${formatCount(counts[variant])} ${variant}`}>
            {index > 0 && ' + '}
            <AppLink inline to={listLink(variant, '/alerts', query)}>
              {formatCount(counts[variant])}
              <Name> {variant}</Name>
            </AppLink>
          </span>
        );
      })}
    </span>
  );
}
