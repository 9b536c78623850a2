import type { MemoryRef } from '../memory/memory-ref';
import type { ModelAnswer, ModelCall } from '../model/model-types';
import type { ClaimedJob } from '../storage/jobs';
import type { JobReport } from '../worker/operations/job-operations';
import type { StorageClient } from '../worker/storage-client';

/** Every payload names the memory whose events record the job. */
export interface JobPayload {
  memory: MemoryRef;
}

/** What a job needs from its agent. */
export interface JobContext<Payload extends JobPayload> {
  job: ClaimedJob<Payload>;
  client: StorageClient;
  /** For the operation that ends the job. `ask` adds its model calls to it. */
  report: JobReport;
  /** What one request may hold, its schema included. It is lower when the server found the last one too long. */
  promptChars: number;
  /** For the log and the trace. */
  warn(message: string): void;
  /** Calls the background model. An answer that was cut off is an error. */
  ask(prompt: { system: string; prompt: string; format?: ModelCall['format'] }): Promise<ModelAnswer>;
  /** Whether the deployed flows still let this job change its target. */
  isAllowed(): Promise<boolean>;
}
