import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FlowNode } from '../../harness/flow-node';
import { PACKAGE_ROOT } from '../../harness/node-red';

const FOLDER = join(PACKAGE_ROOT, 'examples');
const OLLAMA_URL = /http:\/\/(?:127\.0\.0\.1|localhost):11434/g;

export const EXAMPLE_NAMES = readdirSync(FOLDER).map((file) => file.replace(/\.json$/, ''));

export function readExample(name: string): FlowNode[] {
  return JSON.parse(readFileSync(join(FOLDER, `${name}.json`), 'utf8'));
}

/** The one edit that a user makes to an example: where the model is. `url` ends in /v1. */
export function withModelUrl(flows: FlowNode[], url: string): FlowNode[] {
  return JSON.parse(JSON.stringify(flows).replaceAll(OLLAMA_URL, url.replace(/\/v1$/, '')));
}
