import { styled } from 'styled-components';

export const Bars = styled.div`
  display: flex;
  align-items: flex-end;
  gap: 2px;
  margin-top: 8px;
  font-size: 10px;
  text-align: center;
  white-space: nowrap;

  > div {
    flex: 1;
    min-width: 0;
  }

  i {
    display: block;
    border-bottom: 1px solid var(--line);
    background: var(--accent);
  }

  small {
    font-size: inherit;
  }

  @media screen and (max-width: 640px) {
    > div:not(:nth-child(5n)) small {
      visibility: hidden;
    }
  }
`;
