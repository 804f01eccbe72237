/** A fault that the developer can mend. It is shown without a stack. */
export class KitError extends Error {}
