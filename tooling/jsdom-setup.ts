import '@testing-library/jest-dom';
import { TextEncoder } from 'node:util';

/** jsdom lays nothing out, so there is never a size to report. */
class IdleResizeObserver implements ResizeObserver {
  observe(): void {}
  unobserve(): void {}
  disconnect(): void {}
}

// The router needs the first and Fluent the second; jsdom has neither.
Object.assign(globalThis, { TextEncoder, ResizeObserver: IdleResizeObserver });
