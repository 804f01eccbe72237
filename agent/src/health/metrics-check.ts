import { ensure, waitFor, type SelfCheck } from '../platform/self-check';
import { Sampler } from './sampler';

export const metricsCheck: SelfCheck = {
  name: 'Metrics',
  async run() {
    const sampler = new Sampler(() => 0);
    sampler.start(() => undefined);
    try {
      const sample = await waitFor(() => sampler.unsent()[0], 'no sample was taken');
      const { agent_cpu, agent_memory, host_cpu, host_memory } = sample;
      ensure(agent_cpu !== null && agent_memory, "the agent's own use is not known");
      ensure(host_cpu !== null && host_memory, "the host's use is not known");
      return `the host uses ${host_cpu}% of its CPU and ${host_memory}% of its memory`;
    } finally {
      sampler.stop();
    }
  },
};
