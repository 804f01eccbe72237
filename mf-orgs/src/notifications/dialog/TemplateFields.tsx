import { tokens } from '@redoubt/shared-ui';
import { SelectField, TextAreaField } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { styled } from 'styled-components';
import { followsOf, type ChannelForm, type Typed } from './channel-form';
import { TemplatePreview } from './TemplatePreview';

const BODIES: { value: Typed['body']; label: string }[] = [
  { value: 'standard', label: 'The standard JSON' },
  { value: 'template', label: 'JSON from a template' },
];

/** Every message has these names. */
const STARTER = JSON.stringify({ title: '{{ data.subject }}', description: '{{ text }}' }, null, 2);

const Code = styled.div`
  textarea {
    font: ${tokens.fontSizeBase200} / ${tokens.lineHeightBase300} ${tokens.fontFamilyMonospace};
  }
`;

export function TemplateFields({ form }: { form: ChannelForm }): ReactElement {
  const [body, template] = [form.field('body'), form.field('template')];
  function choose(value: Typed['body']): void {
    body.onChange(value);
    template.onChange(template.value || (value === 'template' ? STARTER : ''));
  }
  return (
    <>
      <SelectField {...body} onChange={choose} label="Body" options={BODIES} />
      {body.value === 'template' && (
        <>
          <Code spellCheck={false}>
            <TextAreaField
              {...template}
              label="Template"
              hint="JSON whose strings are Liquid. Analysts can read it, so put secrets in headers."
              rows={6}
            />
          </Code>
          <TemplatePreview template={template.value} follows={followsOf(form.values)} />
        </>
      )}
    </>
  );
}
