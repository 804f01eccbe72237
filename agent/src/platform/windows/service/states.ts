export const SERVICE_NAME = 'RedoubtAgent';
export const OWN_PROCESS = 0x10;

export const STATES = { stopped: 1, starting: 2, stopping: 3, running: 4 } as const;
export const CONTROLS = { stop: 1, interrogate: 4, preshutdown: 15 } as const;

/** A SERVICE_STATUS is seven 32-bit numbers. */
export const STATUS_FIELDS = 7;
