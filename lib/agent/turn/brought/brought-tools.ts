import type { Toolbox } from '../../tools/offered-tool';
import { distinctToolName } from '../../tools/tool-names';
import type { BroughtConversation } from './brought-types';

/** The agent's tools, under other names where the client has one of the same: it knows its own by name alone. */
export function besideBrought(own: Toolbox, brought: BroughtConversation | undefined): Toolbox {
  if (!brought?.tools.length) return own;
  const theirs = new Set(brought.tools.map(({ name }) => name));
  const toolbox: Toolbox = new Map();
  if (brought.mustCallTool) return toolbox;
  const taken = { has: (name: string): boolean => theirs.has(name) || own.has(name) || toolbox.has(name) };
  for (const [name, tool] of own) toolbox.set(theirs.has(name) ? distinctToolName(name, taken) : name, tool);
  return toolbox;
}
