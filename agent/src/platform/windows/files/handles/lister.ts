import { spawn, type ChildProcess } from 'node:child_process';
import { attempt } from '../../../../failure';
import { SYSTEM_ROOT } from '../../native';
import { HANDLES_ARGUMENT } from './argument';
import { Channel, type Holding, type Question } from './channel';

/** The agent does nothing else while it waits. */
const ANSWER_MS = 2000;
const START_MS = 60_000;
const RESTART_PAUSE_MS = 5000;
const MAX_SKIPPED = 1000;

interface Running {
  child: ChildProcess;
  channel: Channel;
  startedAt: number;
  isReady: boolean;
}

/** Runs the process that lists handles, and replaces it if it hangs or ends. Meanwhile there is no answer. */
export class HandleLister {
  private running: Running | undefined;
  private failedAt = -Infinity;
  private skipped: number[] = [];

  get pid(): number | undefined {
    return this.running?.child.pid;
  }

  start(): void {
    if (this.running || performance.now() - this.failedAt < RESTART_PAUSE_MS) return;
    const channel = attempt(() => Channel.create());
    if (!channel) return;
    const args = [__filename, HANDLES_ARGUMENT, String(process.pid), ...channel.words];
    const child = attempt(() =>
      spawn(process.execPath, args, { stdio: 'ignore', cwd: SYSTEM_ROOT, windowsHide: true }),
    );
    if (!child) return channel.close();
    const onEnd = (): void => {
      if (this.running?.child === child) this.fail();
    };
    child.on('error', onEnd).on('exit', onEnd).unref();
    this.running = { child, channel, startedAt: performance.now(), isReady: false };
  }

  ask(question: Omit<Question, 'skipped'>): Holding[] | undefined {
    this.start();
    const { running } = this;
    if (!running) return undefined;
    const { channel } = running;
    running.isReady ||= channel.receive(0) !== undefined;
    if (!running.isReady) {
      if (performance.now() - running.startedAt > START_MS) this.fail();
      return undefined;
    }
    channel.send({ ...question, skipped: this.skipped });
    const answer = channel.receive<Holding[]>(ANSWER_MS);
    if (answer) return answer;
    this.skipped = [...this.skipped, channel.query].slice(-MAX_SKIPPED);
    this.fail();
    return undefined;
  }

  stop(): void {
    this.running?.child.kill();
    this.running?.channel.close();
    this.running = undefined;
  }

  private fail(): void {
    this.stop();
    this.failedAt = performance.now();
    setTimeout(() => this.start(), RESTART_PAUSE_MS + 100).unref();
  }
}
