import { FailedState, toFailure } from '@redoubt/shared-ui';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { takeOver } from './ahead/take-over';
import { App } from './App';
import { readPreferences } from './appearance/stored-preferences';
import { Theme } from './appearance/Theme';
import { fetchConfig } from './core/fetch-config';
import { prepareFirstScreen } from './first-screen';
import { connectPusher } from './live/connect-pusher';
import { createShell } from './shell';

const root = createRoot(document.getElementById('root') as HTMLElement);

async function start(): Promise<void> {
  try {
    const { config = await fetchConfig(), page } = window.early ?? {};
    const shell = createShell(config, connectPusher);
    const render = (): void =>
      root.render(
        <StrictMode>
          <App shell={shell} />
        </StrictMode>,
      );
    if (page) return await takeOver(page, shell, render);
    prepareFirstScreen(shell);
    render();
  } catch (error) {
    root.render(
      <Theme preferences={readPreferences()}>
        <FailedState
          title="The console could not start"
          cause={toFailure(error).message}
          onRetry={() => void start()}
        />
      </Theme>,
    );
  }
}

void start();

// Browsers offer service workers only over HTTPS and on loopback; the console works without one.
if (process.env.NODE_ENV === 'production' && 'serviceWorker' in navigator) {
  navigator.serviceWorker.register('/service-worker.js').catch((error: unknown) => {
    console.warn('The service worker could not be registered.', error);
  });
}
