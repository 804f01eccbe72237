import fc from 'fast-check';
import { readPastedList } from './pasted-list';

const read = (text: string) =>
  readPastedList(text).people.map((one) =>
    [one.first_name, one.last_name, one.email, one.role].join('|'),
  );

const [A, B] = ['a@example.com', 'b@example.com'];

test.each([
  `${A}, ${B}`,
  `${A};${B};`,
  `${A}\t${B}`,
  `${A} ${B}`,
  `\uFEFF${A}\r\n\r\n${B}\r\n`,
  `${A},\r${B},`,
  `${A}，${B}`,
  `E-mail\n"${A}"\n<${B}>`,
  `mailto:${A}; '${B.toUpperCase()}'.`,
  `'${A}' <${A}>; ${B}`,
  `\t${A}, ${B};`,
])('%j is two addresses', (text) => {
  expect(readPastedList(text).rejected).toEqual([]);
  expect(read(text)).toEqual([`||${A}|`, `||${B}|`]);
});

test.each([
  `Night Analyst <${A}>, Дежурный 管理者 <${B}>`,
  `"Analyst, Night" <${A}>, "管理者, Дежурный" <${B}>`,
  `Analyst, Night <${A}>; 管理者, Дежурный <${B}>`,
  `Analyst, Night <${A}>, 管理者, Дежурный <${B}>`,
  `Analyst, Night <${A}>\nДежурный\u00a0管理者 (${B})`,
  `Night,Analyst,${A}\nДежурный,管理者,${B}`,
  `1\tAnalyst, Night\t${A}\n2\t${B}\tДежурный 管理者`,
  `sep=;\nE-Mail Address;Surname;Manager;Given name\n${A};Analyst;c@example.com;Night\n;;;\n${B};管理者;;Дежурный`,
  `"full_name","notes","email"\n"Night Analyst","two\nlines, ""quoted""","${A}"\n"Дежурный 管理者","","${B}"`,
  `Name,Notes,Email\nNight Analyst,one; two | three,${A}\nДежурный 管理者,,${B}`,
  `Name,Email\nNight Analyst <${A}>, Дежурный 管理者 <${B}>`,
  `| Name | Email |\n|---|---|\n| Night Analyst | ${A} |\n| Дежурный 管理者 | ${B} |`,
])('%j is two named people', (text) => {
  expect(readPastedList(text).rejected).toEqual([]);
  expect(read(text)).toEqual([`Night|Analyst|${A}|`, `Дежурный|管理者|${B}|`]);
});

test('a role is read from its column, or from a cell of its own', () => {
  expect(read(`role,email\nAdministrator,${A}\n,${B}`)).toEqual([`||${A}|admin`, `||${B}|`]);
  expect(read(`Night Analyst;${A};viewer`)).toEqual([`Night|Analyst|${A}|viewer`]);
});

test('a name that is also a role grants nothing', () => {
  expect(read(`Provider,Admin,${A}`)).toEqual([`Provider|Admin|${A}|`]);
});

test('bad rows are named with their line, and good ones kept', () => {
  const text = `Staff list\n"Unclosed <${A}>\n\nx@@example.com\n${A}\nc@example.com, nobody, d@example.com\nemail,role\n${B},boss`;
  const { people, rejected } = readPastedList(text);
  expect(people.map(({ email }) => email)).toEqual([A, 'c@example.com', 'd@example.com']);
  expect(rejected).toEqual([
    { line: 1, text: 'Staff list', reason: 'There is no e-mail address here' },
    { line: 4, text: 'x@@example.com', reason: 'This is not an address such as name@example.com' },
    { line: 5, text: A, reason: 'This address is already on line 2' },
    { line: 6, text: 'nobody', reason: 'There is no e-mail address here' },
    { line: 8, text: `${B},boss`, reason: 'boss is not a role. Use admin, analyst or viewer.' },
  ]);
});

test('whatever is pasted, a line with an address in it is never passed over in silence', () => {
  const piece = fc.constantFrom(A, B, ',', ';', '\t', '\n', ' ', '"', '<', '>', '@', 'admin', '名');
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const { people, rejected } = readPastedList([...pieces, A].join(''));
      expect(people.length + rejected.length).toBeGreaterThan(0);
      for (const { email } of people) expect(email).toMatch(/^[^\s@<>,;"]+@[^\s@<>,;"]+$/);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
