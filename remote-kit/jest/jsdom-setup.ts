import '@testing-library/jest-dom';
import { TextEncoder } from 'node:util';
import { configure } from '@testing-library/react';

// A lazy part is compiled when a test first shows it, which on a busy machine outlasts the default second.
configure({ asyncUtilTimeout: 15_000 });

/** jsdom lays nothing out, so there is never a size to report. */
class IdleResizeObserver implements ResizeObserver {
  observe(): void {}
  unobserve(): void {}
  disconnect(): void {}
}

// The router needs the first and Fluent the second; jsdom has neither.
Object.assign(globalThis, { TextEncoder, ResizeObserver: IdleResizeObserver });
