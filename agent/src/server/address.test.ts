import { serverAddress } from './address';

test.each([
  ['http://127.0.0.1:4000', 'http://127.0.0.1:4000'],
  [' http://localhost:4000/ ', 'http://localhost:4000'],
  ['http://[::1]:4000//', 'http://[::1]:4000'],
  ['localhost:4000', 'http://localhost:4000'],
  ['redoubt.example.com', 'https://redoubt.example.com'],
  ['HTTPS://Redoubt.example.com:443/api/', 'https://redoubt.example.com'],
  ['https://example.com/redoubt/?org=1#top', 'https://example.com/redoubt'],
])('"%s" means %s', (typed, address) => {
  expect(serverAddress(typed, false)).toBe(address);
});

test.each([
  ['', 'not a web address'],
  ['two words', 'not a web address'],
  ['http:/localhost:4000', 'not a web address'],
  ['/srv/docs', 'not a web address'],
  ['ftp://example.com', 'does not start with https://'],
  ['https://me:secret@example.com', 'user name or password'],
  ['http://redoubt.example.com', '--allow-plain-http'],
  ['http://127.0.0.1.example.com', '--allow-plain-http'],
])('"%s" is refused', (typed, cause) => {
  expect(() => serverAddress(typed, false)).toThrow(cause);
});

test('plain HTTP beyond this host is accepted when allowed', () => {
  expect(serverAddress('http://redoubt.example.com/', true)).toBe('http://redoubt.example.com');
});
