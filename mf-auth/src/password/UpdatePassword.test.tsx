import { renderView, testHost } from '@redoubt/shared-ui/testing';
import { fireEvent, screen } from '@testing-library/react';
import remote from '../remote';

function enter(label: string, value: string) {
  fireEvent.change(screen.getByLabelText(label), { target: { value } });
  fireEvent.blur(screen.getByLabelText(label));
}
const save = () => fireEvent.click(screen.getByText('Save'));

test.each([
  ['Current password', '', 'Current password is required.'],
  ['New password', '', 'New password is required'],
  ['New password', 'seven77', 'Min 8 characters'],
  ['Confirm new password', 'other', 'Passwords do not match.'],
])('leaving %s as "%s" says "%s", and nothing is saved', async (label, value, message) => {
  const host = testHost(() => null);
  await renderView(remote, 'update-password', host);
  enter(label, value);
  expect(screen.getByLabelText(label)).toHaveAccessibleDescription(message);
  save();
  expect(host.request).not.toHaveBeenCalled();
});

test("the server's refusal shows beside its field, and what was typed stays", async () => {
  const host = testHost(() =>
    Promise.reject({ status: 400, field: 'current_password', message: 'current_password: Wrong' }),
  );
  await renderView(remote, 'update-password', host);
  enter('Current password', 'mistyped');
  enter('New password', 'пароль из слов');
  enter('Confirm new password', 'пароль из слов');
  save();
  save();
  expect(await screen.findByText('Wrong')).toBeInTheDocument();
  expect(screen.getByLabelText('New password')).toHaveValue('пароль из слов');
  expect(host.request.mock.calls).toEqual([
    [
      {
        method: 'PUT',
        path: '/update_password',
        body: { current_password: 'mistyped', new_password: 'пароль из слов' },
      },
    ],
  ]);
});
