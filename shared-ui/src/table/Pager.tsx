import { Select } from '@fluentui/react-components';
import { ChevronLeftRegular } from '@fluentui/react-icons/svg/chevron-left';
import { ChevronRightRegular } from '@fluentui/react-icons/svg/chevron-right';
import { useEffect, type ReactElement } from 'react';
import { IconButton } from '../layout/IconButton';
import { Caption, Row } from '../layout/primitives';
import type { ListControl } from '../list/use-list';
import { formatCount } from '../text/numbers';

const PAGE_SIZES = [25, 50, 100, 500];

export function Pager({
  list,
  total,
}: {
  list: ListControl;
  total: number | undefined;
}): ReactElement {
  const { page, perPage, setPage } = list;
  const lastPage = total === undefined ? page : Math.max(1, Math.ceil(total / perPage));
  // A page past the end would look like an empty list.
  useEffect(() => {
    if (page > lastPage) setPage(lastPage, { replace: true });
  }, [page, lastPage, setPage]);

  const first = (page - 1) * perPage + 1;
  return (
    <Row as="nav" aria-label="Pages" $spread style={{ visibility: total ? undefined : 'hidden' }}>
      <Caption>
        {total
          ? `${formatCount(first)}–${formatCount(Math.min(total, page * perPage))} of ${formatCount(total)}`
          : ''}
      </Caption>
      <Row>
        <Select
          size="small"
          aria-label="Rows per page"
          value={perPage}
          onChange={(_event, { value }) => list.narrow({ per_page: value })}
        >
          {[...new Set([...PAGE_SIZES, perPage])].map((size) => (
            <option key={size} value={size}>
              {size} per page
            </option>
          ))}
        </Select>
        <IconButton
          size="small"
          label="Previous page"
          icon={<ChevronLeftRegular />}
          disabled={page <= 1}
          onClick={() => setPage(page - 1)}
        />
        <IconButton
          size="small"
          label="Next page"
          icon={<ChevronRightRegular />}
          disabled={page >= lastPage}
          onClick={() => setPage(page + 1)}
        />
      </Row>
    </Row>
  );
}
