import type { ListedPerson, RejectedRow } from '@redoubt/shared-contracts/members';
import { Callout, tokens } from '@redoubt/shared-ui';
import { Mono, printable } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { styled } from 'styled-components';
import { roleLabel } from './roles';

const SHOWN_CHARACTERS = 80;

const Table = styled.table`
  width: 100%;
  border-collapse: collapse;
  text-align: left;

  caption {
    padding-bottom: ${tokens.spacingVerticalXS};
    font-weight: ${tokens.fontWeightSemibold};
    text-align: left;
  }

  th,
  td {
    padding: ${tokens.spacingVerticalXS} ${tokens.spacingHorizontalS} ${tokens.spacingVerticalXS} 0;
    border-bottom: 1px solid ${tokens.colorNeutralStroke2};
    vertical-align: top;
  }

  td:last-child {
    white-space: nowrap;
  }
`;

export function People({ people }: { people: ListedPerson[] }): ReactElement {
  return (
    <Table>
      <caption>Will be invited</caption>
      <thead>
        <tr>
          <th>Name</th>
          <th>Email</th>
          <th>Role</th>
        </tr>
      </thead>
      <tbody>
        {people.map(({ email, first_name, last_name, role }) => (
          <tr key={email}>
            <td>{printable(`${first_name} ${last_name}`)}</td>
            <td>{printable(email)}</td>
            <td>{role === 'admin' ? <strong>{roleLabel(role)}</strong> : roleLabel(role)}</td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

export function Rejected({ title, rows }: { title: string; rows: RejectedRow[] }): ReactElement {
  return (
    <Callout intent="warning" title={title}>
      <ul style={{ margin: 0, paddingLeft: 16 }}>
        {rows.map(({ line, text, reason }, index) => (
          <li key={index}>
            Line {line},{' '}
            <Mono>
              {text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text}
            </Mono>
            : {reason}
          </li>
        ))}
      </ul>
    </Callout>
  );
}
