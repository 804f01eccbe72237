import {
  createDarkTheme,
  createLightTheme,
  type BrandVariants,
  type Theme,
} from '@fluentui/react-components';
import { brandRamp } from './brand-ramp';

export const DEFAULT_ACCENT = '#2d5fd7';

/** Installed fonts only: the console fetches nothing from elsewhere. */
const FONTS = {
  fontFamilyBase:
    "'Segoe UI', -apple-system, BlinkMacSystemFont, Inter, Roboto, system-ui, sans-serif",
  fontFamilyMonospace: "ui-monospace, 'Cascadia Mono', Consolas, 'DejaVu Sans Mono', monospace",
};

export function themeFor(accent: string, dark: boolean): Theme {
  return themeOfRamp(brandRamp(accent), dark);
}

export function themeOfRamp(ramp: BrandVariants, dark: boolean): Theme {
  return { ...(dark ? createDarkTheme(ramp) : createLightTheme(ramp)), ...FONTS };
}
