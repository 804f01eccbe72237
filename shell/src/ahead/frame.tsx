/** The frame around the sign-in form, for each kind of brand. The build renders these; no browser runs this file. */
import { FluentProvider } from '@fluentui/react-components';
import type { CaseToRender } from '@redoubt/shared-contracts/rendered-ahead';
import { Callout, Stack, tokens } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { createGlobalStyle } from 'styled-components';
import { Viewport } from '../appearance/Viewport';
import { LoginFrame } from '../layout/LoginFrame';

/** Fluent marks the focus, and a busy button, by script. */
const WithoutScripts = createGlobalStyle`
  #root :is(a, button):focus-visible {
    outline: 2px solid ${tokens.colorStrokeFocus2};
  }

  #root button[aria-busy='true'] {
    cursor: progress;
    opacity: 0.6;
  }
`;

function frame(hasLogo: boolean, hasSupport: boolean): CaseToRender<ReactElement> {
  const look = { name: '{{name}}', icon: '{{icon}}', accent: '', logo: hasLogo ? '{{logo}}' : null };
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
