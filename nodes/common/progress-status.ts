import type { NodeStatus } from 'node-red';
import { formatCount } from '../../lib/common/limits';
import type { Progress } from '../../lib/worker/protocol';

export function progressStatus({ step, done, total }: Progress): NodeStatus {
  const count = total === undefined ? formatCount(done) : `${formatCount(done)} of ${formatCount(total)}`;
  const text = `${step}: ${count}`;
  return step.includes('paused') ? { fill: 'yellow', shape: 'ring', text } : { fill: 'blue', shape: 'dot', text };
}
