import {
  DrawerBody,
  DrawerHeader,
  DrawerHeaderTitle,
  Field,
  OverlayDrawer,
  Radio,
  RadioGroup,
} from '@fluentui/react-components';
import { DismissRegular } from '@fluentui/react-icons/svg/dismiss';
import { Caption, Stack, type Preferences } from '@redoubt/shared-ui';
import { IconButton } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { useDispatch, useSelector } from 'react-redux';
import { preferences, selectPreferences } from './preferences';

/** A component, so that the zone is looked up only when the panel opens: that is slow the first time. */
function LocalTime(): string {
  return `Local time (${Intl.DateTimeFormat().resolvedOptions().timeZone})`;
}

const SETTINGS: {
  [Name in keyof Preferences]: {
    label: string;
    options: Record<Preferences[Name], string | ReactElement>;
  };
} = {
  theme: {
    label: 'Theme',
    options: { system: 'Same as the system', light: 'Light', dark: 'Dark' },
  },
  density: { label: 'Density', options: { comfortable: 'Comfortable', compact: 'Compact' } },
  timeZone: { label: 'Times', options: { local: <LocalTime />, utc: 'UTC' } },
  shortcuts: { label: 'Single-key shortcuts', options: { on: 'On', off: 'Off' } },
};

export function SettingsPanel({
  open,
  onClose,
}: {
  open: boolean;
  onClose: () => void;
}): ReactElement {
  const current = useSelector(selectPreferences);
  const dispatch = useDispatch();
  return (
    <OverlayDrawer position="end" style={{ width: 360 }} open={open} onOpenChange={onClose}>
      <DrawerHeader>
        <DrawerHeaderTitle
          action={<IconButton label="Close settings" icon={<DismissRegular />} onClick={onClose} />}
        >
          Display settings
        </DrawerHeaderTitle>
      </DrawerHeader>
      <DrawerBody>
        <Stack $gap="large">
          <Caption>These are kept in this browser.</Caption>
          {Object.entries(SETTINGS).map(([name, { label, options }]) => (
            <Field key={name} label={label}>
              <RadioGroup
                value={current[name as keyof Preferences]}
                onChange={(_event, { value }) =>
                  dispatch(preferences.actions.changed({ [name]: value }))
                }
              >
                {Object.entries(options).map(([value, text]) => (
                  <Radio key={value} value={value} label={{ children: text }} />
                ))}
              </RadioGroup>
            </Field>
          ))}
        </Stack>
      </DrawerBody>
    </OverlayDrawer>
  );
}
