// @ts-check
/** What no remote may import or call, in this repository or in its own. */

export const TYPES_ONLY = {
  regex:
    '^(zod|@redoubt/shared-contracts/(?!(alert-labels|archive-name|audit-labels|bus|colour|copy-codes|damage-gaps|host|limits|live|protection-names|recovery-codes|remote-fit|source-names|windows)$).*)$',
  allowTypeImports: true,
  message: 'The console takes only the types of schemas, which keeps zod out of its bundles.',
};

export const THROUGH_THE_KIT = {
  regex: '^(@fluentui/react-components|react-router(-dom)?)$',
  message: 'Take it from @redoubt/shared-ui, which the shell supplies once for the whole page.',
};

export const UNTYPED_CALL = {
  selector: 'CallExpression:matches([callee.name="request"], [callee.property.name="request"])',
  message:
    'Call the API through useRead, useChange or useApi, which check the call against its route.',
};
