import { serve } from './http';

/** A Workflows webhook as Microsoft documents it: Adaptive Cards only, 28 KB, and four requests a second. */
export async function startTeams(now: () => Date) {
  const cards = [];
  const calls: number[] = [];
  const { url, stop } = await serve(({ url, request, body, response }) => {
    const answer = (status: number) => void (response.statusCode = status);
    if (url.searchParams.get('sig') !== 'right') return answer(401);
    if (calls.filter((at) => at > +now() - 1000).length >= 4) return answer(429);
    calls.push(+now());
    if (Buffer.byteLength(body) > 28_000) return answer(413);
    const { type, attachments = [] } = JSON.parse(body);
    const isCard = ({ contentType, content }) =>
      contentType === 'application/vnd.microsoft.card.adaptive' &&
      content.type === 'AdaptiveCard' &&
      Number(content.version) <= 1.5;
    const isJson = request.headers['content-type'] === 'application/json';
    if (!isJson || type !== 'message' || !attachments.length || !attachments.every(isCard))
      return answer(400);
    cards.push(...attachments.map(({ content }) => content));
    return answer(202);
  });
  return { url: `${url}/workflows/1/triggers/manual/paths/invoke?sig=right`, cards, stop };
}
