import qrcode from 'qrcode';

/** A real PNG, as a data URL. Another text gives another picture. */
export const aPng = (text: string, width = 64) => qrcode.toDataURL(text, { width });

export const dataUrlOf = (bytes: Buffer) => `data:image/png;base64,${bytes.toString('base64')}`;
export const bytesOf = (dataUrl: string) => Buffer.from(dataUrl.split(',')[1], 'base64');
