import { VERDICT_LABELS } from '@redoubt/shared-contracts/alert-labels';
import type { Verdict } from '@redoubt/shared-contracts/alerts';

export const VERDICTS: Record<Verdict, string> = VERDICT_LABELS;

export const VERDICT_CHOICES = Object.entries(VERDICTS).map(([value, label]) => ({
  value: value as Verdict,
  label,
}));
