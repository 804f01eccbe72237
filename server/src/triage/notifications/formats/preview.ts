import type { previewBody, TemplatePreview } from '@redoubt/shared-contracts/notifications';
import type { z } from 'zod';
import type { Services } from '../../../core/services';
import type { Customer } from '../message';
import { sampleNotification } from './samples';
import { fillIn, TemplateError, unknownNames } from './template';
import { standardBody, templateValues } from './webhook';

export function previewTemplate(
  { config, now }: Services,
  customer: Customer,
  { template, sample }: z.output<typeof previewBody>,
): TemplatePreview {
  const notification = sampleNotification(sample, customer, config.publicUrl, now());
  const values = templateValues(notification);
  try {
    const body = template ? fillIn(template, values) : standardBody(notification);
    const unknown_names = template ? unknownNames(template, values) : [];
    return { values, body: JSON.stringify(body, null, 2), error: null, unknown_names };
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return { values, body: null, error: error.message, unknown_names: [] };
  }
}
