import { BrandMark, Caption, TextButton, tokens } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { Outlet } from 'react-router-dom';
import { styled } from 'styled-components';
import { useLook } from '../appearance/use-look';
import { useShellSelector } from '../shell-context';

const Backdrop = styled.div`
  --logo-position: center;
  display: flex;
  flex: 1;
  flex-direction: column;
  align-items: center;
  justify-content: safe center;
  gap: ${tokens.spacingVerticalXXL};
  padding: ${tokens.spacingVerticalXXL} ${tokens.spacingHorizontalM};
  overflow-y: auto;
  background:
    radial-gradient(70rem 32rem at 50% -8rem, ${tokens.colorBrandBackground2}, transparent),
    ${tokens.colorNeutralBackground2};
`;

const Card = styled.main`
  display: flex;
  flex-direction: column;
  box-sizing: border-box;
  width: min(28rem, 100%);
  padding: clamp(20px, 5vw, 36px);
  border-radius: ${tokens.borderRadiusXLarge};
  background: ${tokens.colorNeutralBackground1};
  box-shadow: ${tokens.shadow8};
`;

export function LoginLayout(): ReactElement {
  const support = useShellSelector((state) => state.brand.brand?.support_url);
  return (
    <Backdrop>
      <header>
        <BrandMark look={useLook()} />
      </header>
      <Card>
        <Outlet />
      </Card>
      <Caption as="footer">
        Version {CONSOLE_VERSION}
        {support && (
          <>
            {' '}
            ·{' '}
            <TextButton
              as="a"
              inline
              href={support}
              target="_blank"
              rel="noreferrer"
              style={{ fontSize: 'inherit' }}
            >
              Support
            </TextButton>
          </>
        )}
      </Caption>
    </Backdrop>
  );
}
