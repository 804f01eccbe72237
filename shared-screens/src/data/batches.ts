export interface Batch<Row> {
  organization: string;
  rows: Row[];
}

/** Rows of many customers, in batches that each go to the organization of their rows. */
export function inBatches<Row extends { organization_id: string }>(
  rows: readonly Row[],
  size: number,
): Batch<Row>[] {
  const batches: Batch<Row>[] = [];
  const filling = new Map<string, Batch<Row>>();
  for (const row of rows) {
    const organization = row.organization_id;
    let batch = filling.get(organization);
    if (!batch || batch.rows.length === size) {
      batch = { organization, rows: [] };
      filling.set(organization, batch);
      batches.push(batch);
    }
    batch.rows.push(row);
  }
  return batches;
}
