import { EMBEDDED_FILE } from '../../nodes/agent-storage/properties';
import { isEnvReference, nodeOfType, textOf } from './flow-nodes';

/** Undefined for PostgreSQL. A blank storage is the embedded file. */
function fileOf(storage: Red.Node | undefined): string | undefined {
  if (storage?.engine === 'postgres') return undefined;
  const file = textOf(storage?.file).trim() || EMBEDDED_FILE;
  return file.replaceAll('\\', '/').replace(/(?<=^|\/)(\.\/)+/g, '');
}

function isAbsoluteFormOf(path: string, relative: string): boolean {
  return /^(\/|[a-z]:)/i.test(path) && path.endsWith(`/${relative.replace(/^(\.\.\/)+/, '')}`);
}

/**
 * Whether two values of a memory's `storage` are certain to be different databases. The editor knows neither the user
 * directory, nor the environment, nor a saved URL; where those decide, the runtime has the last word.
 */
export function areDifferentStorages(firstId: unknown, secondId: unknown): boolean {
  const storages = [firstId, secondId].map((id) => nodeOfType('agent-storage', id));
  const settings = [firstId, secondId, ...storages.flatMap((storage) => [storage?.engine, storage?.file])];
  if (settings.some(isEnvReference)) return false;
  const [first, second] = storages.map(fileOf);
  if (first === undefined || second === undefined) return first !== second;
  return first !== second && !isAbsoluteFormOf(first, second) && !isAbsoluteFormOf(second, first);
}
