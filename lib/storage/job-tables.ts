import type { Generated } from 'kysely';

export interface JobRow {
  seq: Generated<number>;
  id: string;
  kind: 'extraction' | 'summary';
  /** Jobs of one queue run one at a time, oldest first. */
  queue: string;
  /** The agent whose turn caused the job, and whose model runs it. */
  agent_id: string;
  /** The agent whose memory the job changes. */
  owner_id: string;
  session_id: string;
  user_id: string | null;
  run_id: string | null;
  payload: string;
  state: 'pending' | 'failed';
  attempts: number;
  run_at: number;
  error: string | null;
  created_at: string;
}

/** The model calls of one day. A user that is not known is the empty string, because it is part of the primary key. */
export interface UsageRow {
  agent_id: string;
  user_id: string;
  /** In the zone of the instance that made the call. */
  day: string;
  session_id: string;
  model: string;
  purpose: string;
  calls: number;
  input_tokens: number;
  output_tokens: number;
  cached_tokens: number;
}

export interface JobTables {
  _am_jobs: JobRow;
  _am_usage: UsageRow;
}
