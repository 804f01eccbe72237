import { createContext, useContext } from 'react';

export interface Preferences {
  theme: 'system' | 'light' | 'dark';
  density: 'comfortable' | 'compact';
  timeZone: 'local' | 'utc';
}

export const PreferencesContext = createContext<Preferences>({
  theme: 'system',
  density: 'comfortable',
  timeZone: 'local',
});

export function usePreferences(): Preferences {
  return useContext(PreferencesContext);
}
