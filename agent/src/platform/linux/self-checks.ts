import { ensure, type SelfCheck } from '../self-check';
import { INIT, statusOf } from './proc';
import { processControl } from './process-control';

export const selfChecks: SelfCheck[] = [
  {
    name: 'Sparing system processes',
    run() {
      const init = statusOf(INIT);
      ensure(init, 'process 1 cannot be inspected');
      ensure(processControl.protectedAs(init), `${init.name} is not spared`);
      return `${init.name} would be refused`;
    },
  },
];
