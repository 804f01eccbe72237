import { createSlice, type PayloadAction } from '@reduxjs/toolkit';

export type LiveStatus = 'idle' | 'connecting' | 'live' | 'down';

export const live = createSlice({
  name: 'live',
  initialState: 'idle' as LiveStatus,
  reducers: { changed: (_state, { payload }: PayloadAction<LiveStatus>) => payload },
});
