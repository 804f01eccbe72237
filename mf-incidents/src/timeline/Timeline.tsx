import { PersonFilled } from '@fluentui/react-icons/svg/person';
import { Clipped, usePreferences } from '@redoubt/shared-ui';
import {
  formatCount,
  formatDuration,
  formatExact,
  plural,
  printable,
  useWidth,
} from '@redoubt/shared-ui/workbench';
import { useMemo, useRef, type ReactElement } from 'react';
import { axisOf, type Axis } from './axis';
import type { Lane, Mark } from './lanes';
import {
  Backdrop,
  Figure,
  Label,
  Legend,
  Line,
  Name,
  Shape,
  Tag,
  THREAT,
  Track,
} from './timeline-styles';

export const LANES_SHOWN = 25;
const LABEL_PX = { time: 64, withDay: 104 };
const OVERVIEW_PX = 110;
/** Of a lane's marks of one kind, those that are nearer than this are drawn as one. */
const RESOLUTION = 400;
const LEGEND: Record<Mark['kind'], string> = {
  'lead-up': 'Lead-up',
  alert: 'Alert',
  response: 'Our response',
  unfinished: 'Under way, or failed',
};

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

/** A label is centred on its tick, unless it would then stick out at an end. */
function anchorAt(position: number): number {
  if (position < 0.06) return 0.15;
  return position > 0.92 ? 0.85 : 0.5;
}

function Marks({ marks, axis }: { marks: Mark[]; axis: Axis }): ReactElement {
  const { timeZone } = usePreferences();
  const placeOf = (time: number): number => Math.round(axis.positionOf(time) * RESOLUTION);
  const drawn = new Map(
    marks.map((mark) => [`${mark.kind} ${placeOf(mark.from)} ${placeOf(mark.to)}`, mark]),
  );
  return (
    <Track>
      {[...drawn].map(([key, { kind, from, to, text }]) => (
        <Shape
          key={key}
          $kind={kind}
          title={`${formatExact(new Date(from).toISOString(), timeZone)}\n${text}`}
          style={{
            left: percent(axis.positionOf(from)),
            width: `calc(${percent(axis.positionOf(to) - axis.positionOf(from))} + 10px)`,
          }}
        />
      ))}
    </Track>
  );
}

/** A hair line for every host, so that the whole spread shows at once. The band is the page below it. */
function Overview({
  lanes,
  axis,
  first,
}: {
  lanes: Lane[];
  axis: Axis;
  first: number;
}): ReactElement {
  const path = lanes.flatMap(({ marks }, index) =>
    marks
      .filter(({ kind }) => kind === 'alert')
      .map(
        ({ from, to }) =>
          `M${axis.positionOf(from).toFixed(3)} ${index + 0.5}H${axis.positionOf(to).toFixed(3)}`,
      ),
  );
  return (
    <Line>
      <Name>All {formatCount(lanes.length)} hosts</Name>
      <svg
        viewBox={`0 0 1 ${lanes.length}`}
        preserveAspectRatio="none"
        width="100%"
        height={OVERVIEW_PX}
      >
        <rect y={first} width={1} height={LANES_SHOWN} fill="currentColor" opacity={0.12} />
        <path
          d={[...new Set(path)].join('')}
          stroke={THREAT}
          strokeWidth={3}
          strokeLinecap="round"
          vectorEffect="non-scaling-stroke"
        />
      </svg>
    </Line>
  );
}

interface TimelineProps {
  lanes: Lane[];
  account: string | null;
  /** From 1. */
  page: number;
}

export function Timeline({ lanes, account, page }: TimelineProps): ReactElement {
  const { timeZone } = usePreferences();
  const scale = useRef<HTMLDivElement>(null);
  const width = useWidth(scale) || 480;
  const axis = useMemo(
    () => axisOf(lanes.flatMap(({ marks }) => marks.flatMap(({ from, to }) => [from, to]))),
    [lanes],
  );
  const zone = timeZone === 'utc' ? 'UTC' : undefined;
  const format = (time: number, options: Intl.DateTimeFormatOptions): string =>
    new Date(time).toLocaleString('en-GB', { ...options, timeZone: zone });
  const dayOf = (time: number): string => format(time, { day: 'numeric', month: 'short' });
  const days = new Set(axis.ticks(0.02).map(({ time }) => dayOf(time)));
  const ticks = axis.ticks(LABEL_PX[days.size > 1 ? 'withDay' : 'time'] / width);
  const timeStyle =
    new Set(ticks.map(({ time }) => Math.floor(time / 60_000))).size === ticks.length
      ? 'short'
      : 'medium';
  const first = (page - 1) * LANES_SHOWN;

  return (
    <Figure>
      <div
        role="img"
        aria-label={`Timeline of ${plural(lanes.length, 'host')}`}
        style={{ position: 'relative' }}
      >
        <Line>
          <Name>
            {ticks[0] &&
              format(ticks[0].time, { day: 'numeric', month: 'short', timeZoneName: 'short' })}
          </Name>
          <Track ref={scale}>
            {ticks.map(({ time, position }) => (
              <Label
                key={time}
                style={{ left: percent(position), translate: percent(-anchorAt(position)) }}
              >
                {days.size > 1 && `${dayOf(time)} `}
                {format(time, { timeStyle })}
              </Label>
            ))}
          </Track>
        </Line>
        <Backdrop style={{ top: 22 }}>
          {ticks.map(({ time, position }) => (
            <i key={time} style={{ left: percent(position) }} />
          ))}
          {axis.pauses.map(({ from, left, right }) => (
            <div key={from} style={{ left: percent(left), width: percent(right - left) }} />
          ))}
        </Backdrop>
        {lanes.length > LANES_SHOWN && <Overview lanes={lanes} axis={axis} first={first} />}
        {lanes
          .slice(first, first + LANES_SHOWN)
          .map(({ id, hostname, notes, isFirst, hasAccount, marks }) => (
            <Line key={id}>
              <Name title={hostname}>
                <Clipped as={isFirst ? 'strong' : undefined}>{hostname}</Clipped>
                {hasAccount && <PersonFilled />}
                {[...(isFirst ? ['first'] : []), ...notes].map((note) => (
                  <Tag key={note}>{note}</Tag>
                ))}
              </Name>
              <Marks marks={marks} axis={axis} />
            </Line>
          ))}
      </div>
      <Legend>
        {Object.entries(LEGEND).map(([kind, label]) => (
          <span key={kind}>
            <Shape $kind={kind as Mark['kind']} /> {label}
          </span>
        ))}
        {account && (
          <span>
            <PersonFilled /> {printable(account)}
          </span>
        )}
        {axis.pauses.length > 0 && (
          <span>
            Hatched pauses:{' '}
            {axis.pauses.map(({ from, to }) => formatDuration(to - from)).join(', ')}
          </span>
        )}
      </Legend>
    </Figure>
  );
}
