/** The layouts of Windows' structures are written for this processor. */
export const WINDOWS_ARCHITECTURE = 'x64';

/** koffi's add-on for Windows, beside the agent's own file. */
export const WINDOWS_ADD_ON_FILE = `koffi-${WINDOWS_ARCHITECTURE}-win32.node`;
