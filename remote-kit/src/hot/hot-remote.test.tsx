import { defineRemote } from '@redoubt/shared-ui';
import { renderSlot, renderView, testHost } from '@redoubt/shared-ui/testing';
import { act, screen } from '@testing-library/react';
import { take } from 'typed-redux-saga';
import { hotRemote } from './hot-remote';

function edition(word: string, onEnd = () => {}) {
  function* saga() {
    try {
      yield* take('never');
    } finally {
      onEnd();
    }
  }
  return defineRemote({
    views: { list: async () => () => <p>{word} view</p> },
    slots: {
      'agent.tab': {
        notes:
          async () =>
          ({ agent }) => <p>{`${word} tab of ${agent.hostname}`}</p>,
      },
    },
    sagas: [saga],
  });
}

test('new code opens each view and slot again, and ends the sagas of the old', async () => {
  const ended = jest.fn();
  const { exposed, replace } = hotRemote(edition('Old', ended));
  const host = testHost(() => null);
  await renderView(exposed, 'list', host);
  await renderSlot(exposed, 'agent.tab', 'notes', host, { agent: { hostname: 'web-1' } } as never);
  expect(screen.getByText('Old tab of web-1')).toBeVisible();

  await act(async () => replace(edition('New')));
  expect(screen.getByText('New view')).toBeVisible();
  expect(screen.getByText('New tab of web-1')).toBeVisible();
  expect(ended).toHaveBeenCalledTimes(1);
});

test('code that throws as it loads says so, until the next edit', async () => {
  jest.spyOn(console, 'error').mockImplementation(() => {});
  const { exposed, replace, fail } = hotRemote(edition('Old'));
  await renderView(
    exposed,
    'list',
    testHost(() => null),
  );
  await act(async () => fail(new Error('A typo')));
  expect(screen.getByText(/A typo/)).toBeVisible();
  await act(async () => replace(edition('Mended')));
  expect(screen.getByText('Mended view')).toBeVisible();
});
