import type { Node, NodeStatus } from 'node-red';
import type { Activity } from '../../lib/agent/scheduling/turn-scheduler';
import type { TurnResult } from '../../lib/agent/turn/turn-types';
import type { AgentError } from '../../lib/common/agent-error';
import { DEFAULT_SESSION } from '../../lib/common/ids';
import type { JobPause } from '../../lib/jobs/outage';
import { ModelError } from '../../lib/model/model-error';
import type { Trouble } from '../../lib/storage/engine';
import type { Progress } from '../../lib/worker/protocol';
import { progressStatus } from '../common/progress-status';

const UPDATE_EVERY_MS = 100;

const REVIEW_OPEN: NodeStatus = { fill: 'yellow', shape: 'ring', text: 'waiting for review' };

const TROUBLES: Record<Trouble, NodeStatus> = {
  locked: { fill: 'yellow', shape: 'ring', text: 'waiting: database locked by another program' },
  full: { fill: 'red', shape: 'ring', text: 'disk full' },
  lost: { fill: 'red', shape: 'ring', text: 'database file deleted or replaced' },
  damaged: { fill: 'red', shape: 'ring', text: 'database file damaged' },
};

/** The line under the node. Every open editor gets it, so it never holds text or ids from a conversation. */
export class AgentStatus {
  private activity: Activity = { running: 0, waiting: 0 };
  private progress: Progress | null = null;
  private pause: JobPause | null = null;
  private trouble: Trouble | null = null;
  private isReviewOpen = false;
  private outcome: NodeStatus = {};
  private shown = '';
  private timer: NodeJS.Timeout | undefined;
  private closed = false;

  constructor(private readonly node: Node) {
    node.on('close', () => {
      this.closed = true;
      clearTimeout(this.timer);
    });
  }

  setActivity(activity: Activity): void {
    this.activity = activity;
    this.update();
  }

  setProgress(progress: Progress | null): void {
    this.progress = progress;
    this.update();
  }

  setResult({ status, run }: TurnResult): void {
    const text = `${run.usage.totalTokens} tokens${run.sessionId === DEFAULT_SESSION ? ', session: default' : ''}`;
    this.outcome = status === 'paused' ? REVIEW_OPEN : { fill: 'green', shape: 'dot', text };
    this.update();
  }

  setReviewOpen(isOpen: boolean): void {
    this.isReviewOpen = isOpen;
    if (!isOpen && this.outcome === REVIEW_OPEN) this.outcome = {};
    this.update();
  }

  setPause(pause: JobPause | null): void {
    this.pause = pause;
    this.update();
  }

  setTrouble(trouble: Trouble | null): void {
    this.trouble = trouble;
    this.update();
  }

  setError(error: AgentError): void {
    const text = error instanceof ModelError ? `${error.code}: ${error.brief}` : error.code;
    this.outcome = { fill: 'red', shape: 'ring', text };
    this.update();
  }

  /** All that needs a person is shown, the gravest first. Only with none of it is there room for good news. */
  private atRest(): NodeStatus {
    const needs: NodeStatus[] = [];
    if (this.outcome.fill === 'red') needs.push(this.outcome);
    if (this.isReviewOpen) needs.push(REVIEW_OPEN);
    if (this.progress) needs.push(progressStatus(this.progress));
    else if (this.pause && this.outcome.fill !== 'red') {
      needs.push({ fill: 'yellow', shape: 'ring', text: `learning paused: ${this.pause.brief}` });
    }
    return needs.length > 0 ? { ...needs[0], text: needs.map(({ text }) => text).join('; ') } : this.outcome;
  }

  private current(): NodeStatus {
    if (this.trouble) return TROUBLES[this.trouble];
    const { running, waiting } = this.activity;
    if (running + waiting === 0) return this.atRest();
    const text = running + waiting === 1 ? 'thinking' : `${running} running, ${waiting} waiting`;
    return { fill: 'blue', shape: 'dot', text };
  }

  /** A change shows at once; those that follow it closely are gathered. */
  private update(): void {
    if (this.timer || this.closed) return;
    const status = this.current();
    if (JSON.stringify(status) === this.shown) return;
    this.shown = JSON.stringify(status);
    this.node.status(status);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.update();
    }, UPDATE_EVERY_MS);
  }
}
