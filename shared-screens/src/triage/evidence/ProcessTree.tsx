import { ShieldErrorFilled } from '@fluentui/react-icons/svg/shield-error';
import { WarningFilled } from '@fluentui/react-icons/svg/warning';
import { Caption, Muted, Row, tokens } from '@redoubt/shared-ui';
import { Mono, printable, Status } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { styled } from 'styled-components';
import { forestOf, type ProcessLine, type ProcessNode } from './process-forest';

const STROKE = `1px solid ${tokens.colorNeutralStrokeAccessible}`;
/** `init`, and Windows' `System`. */
const FIRST_PROCESSES = [0, 1, 4];

const Tree = styled.ul`
  &,
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }

  ul {
    margin-left: 6px;
  }

  li {
    position: relative;
    padding-top: 6px;
  }

  ul > li {
    padding-left: 12px;
  }

  ul > li::before,
  ul > li:not(:last-child)::after {
    content: '';
    position: absolute;
    top: 0;
    left: 0;
    border-left: ${STROKE};
  }

  ul > li::before {
    width: 11px;
    height: 20px;
    border-bottom: ${STROKE};
  }

  ul > li::after {
    bottom: 0;
  }
`;

const Box = styled.div<{ $isThreat: boolean }>`
  width: fit-content;
  max-width: 100%;
  box-sizing: border-box;
  padding: ${tokens.spacingVerticalXS} ${tokens.spacingHorizontalS};
  border: 1px solid
    ${({ $isThreat }) => ($isThreat ? tokens.colorStatusDangerBorder2 : tokens.colorNeutralStroke1)};
  border-radius: ${tokens.borderRadiusMedium};
  overflow-wrap: anywhere;
`;

function whyNoParent({ parent, isInCircle, details }: ProcessNode): string | undefined {
  if (parent || FIRST_PROCESSES.includes(details.pid ?? NaN)) return undefined;
  return isInCircle
    ? 'The records name one of its children as its parent.'
    : 'Its parent is not known.';
}

function Branch({ node }: { node: ProcessNode }): ReactElement {
  const { name, path, pid, user, command_line } = node.details;
  const facts = [pid !== undefined && `process ${pid}`, user].filter(Boolean).join(', ');
  const note = whyNoParent(node);
  return (
    <li>
      {note && <Caption as="div">{note}</Caption>}
      <Box $isThreat={node.marks.some(({ isThreat }) => isThreat)}>
        <Row>
          <strong>{printable(name || path || 'Unknown program')}</strong>
          <Muted>{printable(facts)}</Muted>
        </Row>
        {(command_line || path) && <Mono as="div">{printable(command_line || (path ?? ''))}</Mono>}
        {node.marks.map(({ label, isThreat }) => (
          <div key={label}>
            <Status
              tone={isThreat ? 'threat' : 'caution'}
              icon={isThreat ? <ShieldErrorFilled /> : <WarningFilled />}
              title={printable(label)}
            >
              {printable(label)}
            </Status>
          </div>
        ))}
      </Box>
      {node.children.length > 0 && (
        <ul>
          {node.children.map((child) => (
            <Branch key={child.key} node={child} />
          ))}
        </ul>
      )}
    </li>
  );
}

/** Who started whom, with command lines. */
export function ProcessTree({ lines }: { lines: readonly ProcessLine[] }): ReactElement {
  return (
    <Tree aria-label="Process tree">
      {forestOf(lines).map((root) => (
        <Branch key={root.key} node={root} />
      ))}
    </Tree>
  );
}
