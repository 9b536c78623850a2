import { ToolSchema } from '@modelcontextprotocol/sdk/types.js';
import { UserSchema } from '../../agent/tools/user-schema';
import { messageOf } from '../../common/agent-error';
import { isRecord, type JsonObject, toJson } from '../../common/json';
import { checkLength, LIMITS } from '../../common/limits';
import { headOf } from '../../common/text';

const DESCRIPTION_CHARS = 2_000;

export interface ServerTool {
  name: string;
  description: string;
  parameters: UserSchema;
  isReadOnly: boolean;
}

export interface ToolList {
  tools: ServerTool[];
  /** For each tool that cannot be offered, a sentence that says why. */
  problems: string[];
}

function parametersOf(inputSchema: unknown): UserSchema {
  // An `$id` could displace another schema.
  const { $id: _id, ...schema } = toJson('Its input schema', inputSchema) as JsonObject;
  checkLength('Its input schema', JSON.stringify(schema), LIMITS.valueChars);
  return new UserSchema('Its input schema', { ...schema, properties: schema.properties ?? {} });
}

function needsTasks(tool: unknown): boolean {
  return isRecord(tool) && isRecord(tool.execution) && tool.execution.taskSupport === 'required';
}

function readTool(listed: unknown): ServerTool {
  const { data: tool, error } = ToolSchema.safeParse(listed);
  if (!tool)
    throw new Error(`Its "${headOf(error.issues[0]?.path.join('.') ?? '', 64)}" does not follow the protocol.`);
  checkLength('Its name', tool.name, LIMITS.nameChars);
  if (needsTasks(tool)) throw new Error('It runs only as a background task.');
  return {
    name: tool.name,
    description: headOf(tool.description ?? tool.title ?? '', DESCRIPTION_CHARS),
    parameters: parametersOf(tool.inputSchema),
    isReadOnly: tool.annotations?.readOnlyHint === true,
  };
}

/** The listed tools that are `wanted`, or all if none is named. A provider would refuse a whole turn for one bad tool. */
export function readTools(listed: unknown[], wanted: string[]): ToolList {
  const byName = new Map(listed.map((tool) => [String(isRecord(tool) && tool.name), tool]));
  const list: ToolList = { tools: [], problems: [] };
  // Nobody could mend a tool that needs tasks, so it costs a warning only when it is asked for.
  const usable = [...byName].flatMap(([name, tool]) => (needsTasks(tool) ? [] : [name]));
  for (const name of wanted.length > 0 ? wanted : usable) {
    try {
      if (!byName.has(name)) throw new Error('The server does not have it.');
      list.tools.push(readTool(byName.get(name)));
    } catch (error) {
      list.problems.push(`The tool "${headOf(name, 64)}" was left out. ${headOf(messageOf(error), 300)}`);
    }
  }
  return list;
}
