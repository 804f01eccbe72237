import { createGlobalStyle, styled } from 'styled-components';

export const SHEET_ID = 'report-sheet';

/** Prints only the report, without the scrolling layout around it. */
export const PrintStyles = createGlobalStyle`
  @page {
    margin: 14mm;
  }

  @media print {
    body *:not(:has(#${SHEET_ID}), #${SHEET_ID}, #${SHEET_ID} *) {
      display: none !important;
    }

    :has(#${SHEET_ID}) {
      position: static !important;
      display: block !important;
      height: auto !important;
      margin: 0 !important;
      padding: 0 !important;
      overflow: visible !important;
      background: #ffffff !important;
      color-scheme: light !important;
    }
  }
`;

/** It keeps its own colours in the dark theme, as it shows what will be printed. */
export const Sheet = styled.article<{ $accent: string }>`
  --accent: ${({ $accent }) => $accent};
  --line: #d1d1d1;
  --faint: #595959;
  display: flex;
  flex: none;
  flex-direction: column;
  gap: 18px;
  box-sizing: border-box;
  max-width: 52rem;
  padding: clamp(16px, 4vw, 40px);
  border: 1px solid var(--line);
  background: #ffffff;
  color: #242424;
  font-size: 13px;
  line-height: 1.45;
  overflow-wrap: anywhere;
  print-color-adjust: exact;

  h2,
  h3,
  p {
    margin: 0;
  }

  h2 {
    font-size: 24px;
    line-height: 1.25;
  }

  h3 {
    padding-bottom: 3px;
    border-bottom: 1px solid var(--line);
    font-size: 14px;
  }

  header {
    display: flex;
    flex-wrap: wrap;
    align-items: flex-end;
    justify-content: space-between;
    gap: 12px;
    padding-bottom: 12px;
    border-bottom: 3px solid var(--accent);
  }

  img {
    max-width: 180px;
    max-height: 48px;
  }

  section {
    min-width: 0;
    break-inside: avoid;
  }

  small,
  footer {
    color: var(--faint);
    font-size: 11px;
  }

  @media print {
    max-width: none;
    padding: 0;
    border: 0;
    gap: 12px;
    font-size: 12px;
    line-height: 1.3;
  }
`;

export const Columns = styled.div`
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(15rem, 1fr));
  gap: inherit;
  column-gap: 32px;

  @media (min-width: 60rem), print {
    grid-template-columns: 1fr 1fr;
  }
`;

export const Headlines = styled.dl`
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(8rem, 1fr));
  gap: 12px;
  margin: 0;

  div {
    padding: 8px 12px;
    border-radius: 6px;
    background: #f5f5f5;
  }

  dd {
    margin: 0;
    font-size: 22px;
    font-weight: 600;
  }
`;

export const StatisticsTable = styled.table`
  width: 100%;
  margin-top: 4px;
  border-collapse: collapse;

  th {
    padding: 2px 0;
    font-weight: normal;
    text-align: left;
  }

  td {
    padding-left: 12px;
    font-variant-numeric: tabular-nums;
    font-weight: 600;
    text-align: right;
    white-space: nowrap;
  }
`;
