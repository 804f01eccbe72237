import { createSlice, type PayloadAction } from '@reduxjs/toolkit';
import { select, takeEvery, type SagaGenerator } from 'typed-redux-saga';
import { writeText } from '../core/storage';
import { readPreferences, type ShellPreferences } from './stored-preferences';

export const preferences = createSlice({
  name: 'preferences',
  initialState: readPreferences,
  reducers: {
    changed: (state, { payload }: PayloadAction<Partial<ShellPreferences>>) => ({
      ...state,
      ...payload,
    }),
  },
});

export function selectPreferences(state: { preferences: ShellPreferences }): ShellPreferences {
  return state.preferences;
}

export function* savePreferencesSaga(): SagaGenerator<void> {
  yield* takeEvery(preferences.actions.changed, function* () {
    writeText('preferences', JSON.stringify(yield* select(selectPreferences)));
  });
}
