/** Makes the agent's file run as the process that lists handles. */
export const HANDLES_ARGUMENT = '--list-handles';
