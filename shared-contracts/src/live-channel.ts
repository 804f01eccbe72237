import { z } from 'zod';

/** `GET /live/channel`: the private channel of the organization in the header. */
export const liveChannel = z.object({ channel: z.string() });
export type LiveChannel = z.infer<typeof liveChannel>;

/** `POST /live/auth`. */
export const channelAuthBody = z.object({
  socket_id: z.string().regex(/^\d{1,20}\.\d{1,20}$/, 'Expected two numbers joined by a dot'),
  channel_name: z.string().min(1).max(164),
});

export const channelAuth = z.object({ auth: z.string() });
export type ChannelAuth = z.infer<typeof channelAuth>;
