import type { NodeRedOptions } from './node-red';

/** Core nodes that no test uses. They and their libraries slow every start of Node-RED and of its editor. */
export const UNUSED_CORE_NODES = [
  '10-mqtt.js',
  '16-range.js',
  '18-sort.js',
  '19-batch.js',
  '22-websocket.js',
  '23-watch.js',
  '31-tcpin.js',
  '32-udp.js',
  '70-CSV.js',
  '70-HTML.js',
  '70-XML.js',
  '70-YAML.js',
  '89-trigger.js',
  '90-exec.js',
  'rbe.js',
];

export function lean(options: NodeRedOptions = {}): NodeRedOptions {
  return { ...options, settings: { nodesExcludes: UNUSED_CORE_NODES, ...options.settings } };
}
