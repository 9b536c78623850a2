import type { Share } from '../deployment/sharing';
import type { GraphScope } from '../memory/audience';
import type { MemoryRef } from '../memory/memory-ref';
import type { MeaningModels } from '../model/meaning/meaning-models';
import type { UserSchema } from './tools/user-schema';

export interface AgentSettings {
  name: string;
  description: string;
  memory: MemoryRef;
  retentionDays: number;
  meaningModels: MeaningModels;
  whenBusy: 'queue' | 'latest' | 'reject';
  context: 'full' | 'summary' | 'lastn' | 'none';
  contextSize: number;
  maxIterations: number;
  /** For one user in a day; 0 is unlimited. */
  tokenLimit: number;
  maxInputChars: number;
  timeoutMs: number;
  reviewTimeoutMs: number;
  memoryTools: 'off' | 'read' | 'write' | 'delete';
  /** The node reads `groupId` or `groups`. */
  usesGroups: boolean;
  graphEnabled: boolean;
  graphScope: GraphScope;
  learn: boolean;
  learnFromReplies: boolean;
  exclusiveRelations: string[];
  /** What is worth keeping, in the builder's words. */
  learnInstruction: string;
  /** As typed. An empty list allows any. */
  entityTypes: string[];
  relationTypes: string[];
  graphTool: boolean;
  shares: Share[];
  recallEnabled: boolean;
  memoryBudget: number;
  toolIds: string[];
  subAgentIds: string[];
  mcpServerIds: string[];
  outputSchema: UserSchema | null;
  tracePrompts: boolean;
}
