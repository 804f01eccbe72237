import { BrandMark, Caption, TextButton, tokens, type ResolvedBrand } from '@redoubt/shared-ui';
import type { ReactElement, ReactNode } from 'react';
import { styled } from 'styled-components';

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

const Footer = styled(Caption).attrs({ as: 'footer' })`
  a {
    font-size: inherit;
  }
`;

interface LoginFrameProps {
  look: ResolvedBrand;
  support: string | null | undefined;
  children: ReactNode;
}

/** The build renders it ahead too, so it takes nothing from the store. */
export function LoginFrame({ look, support, children }: LoginFrameProps): ReactElement {
  return (
    <Backdrop>
      <header>
        <BrandMark look={look} />
      </header>
      <Card>{children}</Card>
      <Footer>
        Version {CONSOLE_VERSION}
        {support && (
          <>
            {' '}
            ·{' '}
            <TextButton as="a" inline href={support} target="_blank" rel="noreferrer">
              Support
            </TextButton>
          </>
        )}
      </Footer>
    </Backdrop>
  );
}
