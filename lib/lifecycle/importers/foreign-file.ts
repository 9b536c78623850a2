import { AgentError } from '../../common/agent-error';
import { isRecord } from '../../common/json';
import { chatGptConversation } from './chatgpt';
import { csvDelimiterOf, csvRecords, csvRow } from './csv-rows';
import type { ForeignRecord, Intake } from './foreign-record';
import { GRAPH_READERS } from './graph-records';
import type { ImportFormat } from './import-report';
import { jsonRecords } from './json-records';
import { MEM0_READERS } from './mem0';
import { headOfFile, refusal } from './text-file';

/** The first that knows a record reads it. */
const READERS = [csvRow, chatGptConversation, ...MEM0_READERS, ...GRAPH_READERS];

const JSON_START = /^\s*(?:\{\s*(?:["'}]|\w+\s*:|$)|\[\s*(?:[[\]{"\d]|$))/;

const KNOWN_JSON =
  "Give the result of the export action, the file of MCP's reference memory server, a list of Mem0 memories or ChatGPT's conversations.json.";

export function looksLikeJson(head: string): boolean {
  return JSON_START.test(head);
}

export function unknownJson(): AgentError {
  return refusal(`This is no export of agent memory, and holds no record of another kind that is known. ${KNOWN_JSON}`);
}

async function recordsOf(file: string, intake: Intake): Promise<AsyncIterable<ForeignRecord>> {
  const head = await headOfFile(file);
  if (looksLikeJson(head)) return jsonRecords(file, (rest) => intake.ignoreRest('', rest, []));
  const delimiter = csvDelimiterOf(head);
  if (delimiter) return csvRecords(file, delimiter);
  throw refusal(`The file is not valid JSON, nor CSV with the columns source, type and target. ${KNOWN_JSON}`);
}

/** Hands each record to its reader, and yields that reader's format. A record that is wrong is skipped. */
export async function* readForeignFile(file: string, intake: Intake): AsyncGenerator<ImportFormat | undefined> {
  for await (const { place, list, value } of await recordsOf(file, intake)) {
    const reader = isRecord(value) ? READERS.find((it) => it.recognises(value, list)) : undefined;
    try {
      if (reader) reader.read(value as Record<string, unknown>, place, intake);
      else intake.skip('It is no record of a known kind.', place);
    } catch (error) {
      if (!(error instanceof AgentError)) throw error;
      intake.skip(error.message, place);
    }
    yield reader?.format;
  }
}
