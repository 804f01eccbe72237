import { compare } from './compare';
import { atMost, ofEarlier } from './figure';

test('builds take turns, and medians are divided and held to their targets', async () => {
  const values = { earlier: [100, 900, 200], today: [50, 130, 60] };
  const order = [];
  const figures = await compare(3, async (side) => {
    order.push(side);
    const value = values[side].shift();
    return [
      ofEarlier('Loose', value, 0.3, 'ms'),
      ofEarlier('Tight', value, 0.29, 'ms'),
      atMost('Fixed', value, 100, 'ms'),
    ];
  });
  expect(order).toEqual(['earlier', 'today', 'today', 'earlier', 'earlier', 'today']);
  const measured = '60 ms against 200 ms: 0.30';
  expect(figures).toMatchObject([
    { what: 'Loose', measured, target: '0.30', met: true },
    { what: 'Tight', measured, target: '0.29', met: false },
    { what: 'Fixed', measured, target: '100 ms', met: false },
  ]);
});
