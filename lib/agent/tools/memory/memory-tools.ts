import type { AgentHandle } from '../../agent-handle';
import type { OfferedTool, Toolbox } from '../offered-tool';
import { UserSchema } from '../user-schema';
import { deleteTool, readTool, writeTool } from './fact-tools';
import type { MemoryTool } from './memory-tool';
import { searchTool } from './search-tool';

const MEMORY_TOOLS: MemoryTool[] = [readTool, writeTool, deleteTool, searchTool];

const schemas = new Map<MemoryTool, UserSchema>();

function offer(agent: AgentHandle, tool: MemoryTool): OfferedTool {
  const { name, description, properties, required } = tool;
  const parameters = schemas.get(tool) ?? new UserSchema(name, { type: 'object', properties, required });
  schemas.set(tool, parameters);
  return {
    id: name,
    isMemoryTool: true,
    description,
    parameters,
    async run(input, turn) {
      const result = await tool.run(agent, input as never, turn);
      return typeof result === 'string' ? result : JSON.stringify(result);
    },
  };
}

export function memoryTools(agent: AgentHandle): Toolbox {
  return new Map(MEMORY_TOOLS.filter((tool) => tool.isOffered(agent)).map((tool) => [tool.name, offer(agent, tool)]));
}
