import { serve } from './http';

const ADVICE = '{"verdict": "benign", "reasons": ["<b>Routine</b>"], "next_steps": ["Dismiss"]}';

/** Stands in for an OpenAI-compatible API. Set `answer` to a text, or to an HTTP status. */
export async function startModel() {
  const model = {
    answer: ADVICE as string | number,
    asked: [] as { path: string; authorization?: string; body: string }[],
  };
  const { url, stop } = await serve(({ url, request, body, response }) => {
    model.asked.push({ path: url.pathname, authorization: request.headers.authorization, body });
    if (typeof model.answer === 'number') response.statusCode = model.answer;
    return { choices: [{ message: { role: 'assistant', content: model.answer } }] };
  });
  const settings = {
    REDOUBT_AI_BASE_URL: `${url}/v1/`,
    REDOUBT_AI_MODEL: 'small',
    REDOUBT_AI_API_KEY: 'key',
  };
  return Object.assign(model, { settings, stop });
}
