import { AgentRig } from './agent-rig';
import { Clock } from './in-process/clock';
import { embedNodeRed } from './in-process/node-red';
import { startModelServer } from './model-server';
import type { FlowHost } from './node-red';

/** The rig inside this process: the real nodes on Node-RED's runtime, with no process or thread to start. */
export class AgentFixture extends AgentRig<FlowHost> {
  private clock: Clock | undefined;

  static async open(): Promise<AgentFixture> {
    return new AgentFixture(await embedNodeRed(), await startModelServer());
  }

  /** Hands time over to the test. The flows restart, so that their timers are on the new clock. */
  async startClock(): Promise<Clock> {
    this.clock ??= new Clock(() => this.storage);
    await this.nodeRed.restart();
    return this.clock;
  }

  /** Takes the flows away as well, whose timers would never fire again. */
  async stopClock(): Promise<void> {
    if (!this.clock) return;
    await this.nodeRed.deploy([]);
    this.clock.restore();
    this.clock = undefined;
  }
}
