import type { Verdict } from '@redoubt/shared-contracts/alerts';

export const VERDICTS: Record<Verdict, string> = {
  true_positive: 'True positive',
  false_positive: 'False positive',
  benign: 'Benign',
  test: 'Test',
};
