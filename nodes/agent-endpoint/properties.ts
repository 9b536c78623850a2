import { choice, flag, ids, proposing, text } from '../common/property-table';

export const ENDPOINT_PROPERTIES = {
  name: text(),
  // One id, declared as a list, as in the action node.
  agent: proposing(ids('agent'), ''),
  path: text('/agent'),
  chat: flag(true),
  mcp: choice('read', 'off', 'write'),
};

/** With a slash before it and none after it, so that the root is blank. Undefined if it is no plain path. */
export function plainPath(path: string): string | undefined {
  const segments = path.trim().split('/').filter(Boolean);
  const isPlain = segments.every((segment) => /^[\w.~-]+$/.test(segment) && !/^\.+$/.test(segment));
  return isPlain ? segments.map((segment) => `/${segment}`).join('') : undefined;
}
