import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './storage';

/** A new user directory in which Node-RED calls the export `probe` of this module, as it would a node's. */
export function userDirWithProbe(modulePath: string): string {
  const userDir = scratchFolder();
  const nodes = join(userDir, 'nodes');
  mkdirSync(nodes);
  writeFileSync(join(nodes, 'probe.js'), `module.exports = require(${JSON.stringify(modulePath)}).probe;`);
  writeFileSync(join(nodes, 'probe.html'), '');
  return userDir;
}
