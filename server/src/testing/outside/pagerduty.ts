import { serve } from './http';

const ACTIONS = ['trigger', 'acknowledge', 'resolve'];
const SEVERITIES = ['critical', 'error', 'warning', 'info'];

const isText = (value: unknown, most = Infinity) =>
  typeof value === 'string' && value.length > 0 && value.length <= most;

function problemsOf({ event_action, dedup_key, payload, links = [] }) {
  const isTrigger = event_action === 'trigger';
  const checks = {
    event_action: ACTIONS.includes(event_action),
    dedup_key: (isTrigger && dedup_key === undefined) || isText(dedup_key, 255),
    summary: !isTrigger || isText(payload?.summary, 1024),
    source: !isTrigger || isText(payload?.source),
    severity: !isTrigger || SEVERITIES.includes(payload?.severity),
    timestamp: !payload?.timestamp || !Number.isNaN(Date.parse(payload.timestamp)),
    links: links.every(({ href }) => URL.canParse(href)),
  };
  return Object.keys(checks).filter((field) => !checks[field]);
}

/** The Events API v2 as PagerDuty documents it: its fields, 512 KB, 120 calls a minute for a key, and its keys' states. */
export async function startPagerDuty(routingKey: string, now: () => Date) {
  const events = [];
  const alerts: { dedup_key: string; status: string }[] = [];
  const calls: number[] = [];
  /** What it answers next, in place of taking the event. */
  const failures: number[] = [];

  const { url, stop } = await serve(({ url, body, response }) => {
    const refuse = (status: number, errors: string[] = []) => {
      response.statusCode = status;
      return { status: 'invalid event', errors };
    };
    if (url.pathname !== '/v2/enqueue') return refuse(404);
    if (failures.length) return refuse(failures.shift());
    if (calls.filter((at) => at > +now() - 60_000).length >= 120) return refuse(429);
    calls.push(+now());
    if (Buffer.byteLength(body) > 512_000) return refuse(400, ['size']);
    const event = JSON.parse(body);
    if (event.routing_key !== routingKey) return refuse(400, ['routing_key']);
    if (problemsOf(event).length) return refuse(400, problemsOf(event));

    const { event_action, dedup_key } = event;
    events.push(event);
    const open = alerts.find((each) => each.dedup_key === dedup_key && each.status !== 'resolved');
    if (!open && event_action === 'trigger') alerts.push({ dedup_key, status: 'triggered' });
    if (open && event_action !== 'trigger') open.status = `${event_action}d`;
    response.statusCode = 202;
    return { status: 'success', message: 'Event processed', dedup_key };
  });
  return { url: `${url}/v2/enqueue`, events, alerts, failures, stop };
}
