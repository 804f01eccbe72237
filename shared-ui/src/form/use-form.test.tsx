import { fireEvent, render, screen } from '@testing-library/react';
import { Form, SubmitButton } from './Form';
import { TextField } from './TextField';
import { useForm } from './use-form';

function refuse(field: string) {
  function Example() {
    const form = useForm({
      initial: { tags: 'a', minutes: '1', hostgroup_id: '' },
      onSubmit: () => Promise.reject({ status: 400, field, message: `${field}: Mend it.` }),
    });
    return (
      <Form form={form}>
        <TextField {...form.field('tags')} label="Tags" />
        <TextField {...form.field('minutes')} label="Duration" />
        <SubmitButton form={form}>Save</SubmitButton>
      </Form>
    );
  }
  render(<Example />);
  fireEvent.click(screen.getByText('Save'));
}

test.each([
  ['tags', 'Tags'],
  ['tags.0', 'Tags'],
  ['data.minutes', 'Duration'],
])('a refusal of %s shows once, by the field %s', async (field, label) => {
  refuse(field);
  expect(await screen.findAllByText(/Mend it/)).toHaveLength(1);
  expect(screen.getByLabelText(label)).toHaveAccessibleDescription('Mend it.');
});

test.each([
  ['hostgroup_id', 'Hostgroup: Mend it.'],
  ['entity_ids.3', 'Mend it.'],
])('a refusal of %s, which the form does not show, stands above it', async (field, text) => {
  refuse(field);
  expect(await screen.findByText(text)).toBeInTheDocument();
  expect(document.querySelector('[aria-invalid="true"]')).toBeNull();
});
