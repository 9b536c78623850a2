import { LRUCache } from 'lru-cache';
import { ModelError } from '../model/model-error';

const WAIT_MS = { first: 2_000, longest: 60_000, longestAskedFor: 3_600_000 };

/** The model's trouble, which no job could have caused. */
const OUTAGES: ModelError['kind'][] = ['unreachable', 'rate-limited', 'quota', 'key-refused', 'not-found'];
/** The model's trouble, or that of one request that it cannot cope with. */
const DOUBTFUL: ModelError['kind'][] = ['timeout', 'overloaded'];

/** Why jobs wait. `brief` holds nothing of a conversation, so a node's status may show it. */
export interface JobPause {
  brief: string;
  message: string;
}

/** Tells a model that is away from a job that is bad, and says how long to wait for it. */
export class Outage {
  pause: JobPause | null = null;
  private until = 0;
  private askedUntil = 0;
  private lengthMs = 0;
  private answers = 0;
  /** By job: how many answers the model had given when the job last failed in a doubtful way. */
  private readonly suspects = new LRUCache<string, number>({ max: 1_000 });

  get waitMs(): number {
    return Math.max(0, this.until - performance.now());
  }

  onAnswer(): void {
    this.answers += 1;
    this.lengthMs = 0;
    this.cutShort();
    if (this.waitMs === 0) this.pause = null;
  }

  /** Keeps only the wait that the server asked for. */
  cutShort(): void {
    this.until = this.askedUntil;
  }

  /** Null when the job is to blame. Else the jobs wait, and `stepsBackMs` lets another one try first. */
  blame(jobId: string, error: unknown): { stepsBackMs: number } | null {
    if (!(error instanceof ModelError)) return null;
    const isDoubtful = DOUBTFUL.includes(error.kind) && error.retryAfterMs === undefined;
    if (!isDoubtful && ![...OUTAGES, ...DOUBTFUL].includes(error.kind)) return null;
    if (isDoubtful) {
      // It fails again although the model has answered others since.
      const isAlone = (this.suspects.get(jobId) ?? this.answers) < this.answers;
      this.suspects.set(jobId, this.answers);
      if (isAlone) return null;
    }
    // Jobs that ran side by side fail together, which is one failure.
    if (this.waitMs === 0) this.lengthMs = Math.min(this.lengthMs * 2 || WAIT_MS.first, WAIT_MS.longest);
    const now = performance.now();
    this.askedUntil = Math.max(this.askedUntil, now + Math.min(error.retryAfterMs ?? 0, WAIT_MS.longestAskedFor));
    this.until = error.retryAfterMs ? this.askedUntil : Math.max(now + this.lengthMs, this.askedUntil);
    this.pause = { brief: error.brief, message: error.message };
    return { stepsBackMs: isDoubtful ? this.lengthMs : 0 };
  }
}
