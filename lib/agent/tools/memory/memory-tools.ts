import type { JsonObject } from '../../../common/json';
import { type Audience, readsGroups } from '../../../memory/audience';
import type { AgentHandle } from '../../agent-handle';
import type { OfferedTool, Toolbox } from '../offered-tool';
import { UserSchema } from '../user-schema';
import { deleteTool, readTool, writeTool } from './fact-tools';
import { forgetTool } from './forget-tool';
import { graphTool } from './graph-tool';
import type { MemoryTool } from './memory-tool';
import { searchTool } from './search-tool';

const MEMORY_TOOLS: MemoryTool[] = [readTool, writeTool, deleteTool, forgetTool, searchTool, graphTool];

const schemas = new Map<JsonObject, UserSchema>();

function offer(agent: AgentHandle, tool: MemoryTool, audience: Audience): OfferedTool {
  const { name, description, properties, required } = tool;
  const variant = (audience.groupId !== null && tool.inGroup) || properties;
  const parameters =
    schemas.get(variant) ??
    new UserSchema(name, { type: 'object', properties: { ...properties, ...variant }, required });
  schemas.set(variant, parameters);
  return {
    id: name,
    isMemoryTool: true,
    quotesOthers: readsGroups(audience) && !tool.onlyConfirms,
    description,
    parameters,
    async run(input, turn) {
      const result = await tool.run(agent, input as never, turn);
      return typeof result === 'string' ? result : JSON.stringify(result);
    },
  };
}

export function memoryTools(agent: AgentHandle, audience: Audience): Toolbox {
  return new Map(
    MEMORY_TOOLS.filter((tool) => tool.isOffered(agent)).map((tool) => [tool.name, offer(agent, tool, audience)]),
  );
}
