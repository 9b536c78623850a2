import { readFileSync } from 'node:fs';
import { batchesOf } from '../lib/common/batches';
import type { AgentRig } from '../harness/agent-rig';
import type { Triple } from './speed/corpus';

const TRIPLES_IN_A_REQUEST = 10_000;

/** Lines of source, relation and target, separated by tabs. */
export function readTriples(path: string): Triple[] {
  const lines = new TextDecoder().decode(readFileSync(path)).trimEnd().split(/\r?\n/);
  return lines.map((line, index) => {
    const [source, type, target] = line.split('\t');
    if (source && type && target) return { source, type, target };
    throw new Error(`Line ${index + 1} of ${path} is not a source, a relation and a target, separated by tabs.`);
  });
}

export async function mergeTriples(rig: AgentRig, triples: Triple[]): Promise<void> {
  for (const relationships of batchesOf(triples, TRIPLES_IN_A_REQUEST)) await rig.act('graph.merge', { relationships });
}
