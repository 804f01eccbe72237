import { createDOMRenderer, FluentProvider, RendererProvider } from '@fluentui/react-components';
import { DEFAULT_ACCENT, PreferencesContext, themeFor, type Preferences } from '@redoubt/shared-ui';
import { useMemo, type ReactElement, type ReactNode } from 'react';
import { createGlobalStyle } from 'styled-components';
import { useMediaQuery } from '../core/use-media-query';
import { DARK_SYSTEM } from './stored-preferences';
import { styleNonce } from './style-nonce';
import { Viewport } from './Viewport';

const renderer = createDOMRenderer(document, { styleElementAttributes: { nonce: styleNonce() } });

const PageStyle = createGlobalStyle<{ $dark: boolean }>`
  html {
    color-scheme: ${({ $dark }) => ($dark ? 'dark' : 'light')};
  }
`;

interface ThemeProps {
  preferences: Preferences;
  accent?: string;
  children: ReactNode;
}

export function Theme({
  preferences,
  accent = DEFAULT_ACCENT,
  children,
}: ThemeProps): ReactElement {
  const systemIsDark = useMediaQuery(DARK_SYSTEM);
  const dark = preferences.theme === 'system' ? systemIsDark : preferences.theme === 'dark';
  const theme = useMemo(() => themeFor(accent, dark), [accent, dark]);
  // With "system" resolved, so that a chart on a canvas is redrawn when the system's theme changes.
  const resolved = useMemo(
    (): Preferences => ({ ...preferences, theme: dark ? 'dark' : 'light' }),
    [preferences, dark],
  );
  return (
    <RendererProvider renderer={renderer}>
      <FluentProvider theme={theme}>
        <PageStyle $dark={dark} />
        <PreferencesContext value={resolved}>
          <Viewport>{children}</Viewport>
        </PreferencesContext>
      </FluentProvider>
    </RendererProvider>
  );
}
