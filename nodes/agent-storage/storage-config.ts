import { resolve } from 'node:path';
import type { NodeAPI } from 'node-red';
import type { StorageConfig } from '../../lib/storage/engine';
import { ConfigReader, invalidConfig } from '../common/config-reader';
import { EMBEDDED_FILE, STORAGE_PROPERTIES } from './properties';

/** From an `agent-storage` node's properties and credential. With no properties, it is the embedded file. */
export function storageConfigOf(RED: NodeAPI, properties: object = {}, url = ''): StorageConfig {
  const config = new ConfigReader(STORAGE_PROPERTIES, properties);
  if (config.choice('engine') === 'sqlite') {
    return { engine: 'sqlite', file: resolve(RED.settings.userDir ?? '.', config.text('file') || EMBEDDED_FILE) };
  }
  if (/^postgres(ql)?:\/\//.test(url.trim())) return { engine: 'postgres', url: url.trim() };
  throw invalidConfig(
    'PostgreSQL needs a URL such as postgres://user:password@host:5432/database. Enter it in the storage node.',
  );
}
