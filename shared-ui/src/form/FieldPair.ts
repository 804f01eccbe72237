import { tokens } from '@fluentui/react-components';
import { styled } from 'styled-components';

/** Two short fields side by side, or one above the other where there is no room. */
export const FieldPair = styled.div`
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(11rem, 1fr));
  align-items: start;
  gap: ${tokens.spacingVerticalM};

  input {
    width: 100%;
  }
`;
