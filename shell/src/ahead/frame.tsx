/** The frame around the sign-in form, for each kind of brand. The build renders these; no browser runs this file. */
import { FluentProvider, type BrandVariants } from '@fluentui/react-components';
import type { CaseToRender } from '@redoubt/shared-contracts/rendered-ahead';
import { brandRamp, Callout, DEFAULT_ACCENT, Stack, themeOfRamp, tokens } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { createGlobalStyle } from 'styled-components';
import { Viewport } from '../appearance/Viewport';
import { LoginFrame } from '../layout/LoginFrame';

/** The page sets these variables from the brand's accent. */
const RAMP = Object.fromEntries(
  Object.keys(brandRamp(DEFAULT_ACCENT)).map((step) => [step, `var(--brand-${step})`]),
) as BrandVariants;

function themeRule(scheme: 'light' | 'dark'): string {
  const theme = Object.entries(themeOfRamp(RAMP, scheme === 'dark'));
  const variables = theme.map(([token, value]) => `--${token}: ${value};`).join('');
  return `[data-ahead='${scheme}'] { color-scheme: ${scheme}; ${variables} }`;
}

/** What Fluent does by script: the theme, and marking the focus and a busy button. */
const WithoutScripts = createGlobalStyle`
  ${themeRule('light')}
  ${themeRule('dark')}

  #root :is(a, button):focus-visible {
    outline: 2px solid ${tokens.colorStrokeFocus2};
  }

  #root button[aria-busy='true'] {
    cursor: progress;
    opacity: 0.6;
  }
`;

function frame(hasLogo: boolean, hasSupport: boolean): CaseToRender<ReactElement> {
  const look = {
    name: '{{name}}',
    icon: '{{icon}}',
    accent: '',
    logo: hasLogo ? '{{logo}}' : null,
  };
  const element = (
    <FluentProvider>
      <WithoutScripts />
      <Viewport>
        <LoginFrame look={look} support={hasSupport ? '{{support}}' : null}>
          <Stack $gap="large" data-card>
            <div data-failure hidden>
              <Callout intent="error" title="The console could not be downloaded.">
                Check the connection, and reload the page.
              </Callout>
            </div>
          </Stack>
        </LoginFrame>
      </Viewport>
    </FluentProvider>
  );
  return { when: { hasLogo, hasSupport }, element };
}

export function cases(): CaseToRender<ReactElement>[] {
  return [false, true].flatMap((hasLogo) => [frame(hasLogo, false), frame(hasLogo, true)]);
}
