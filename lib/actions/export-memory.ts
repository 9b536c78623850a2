import type { AgentHandle } from '../agent/agent-handle';
import { groupBy } from '../common/collections';
import { groupOfSession } from '../common/ids';
import { checkFamilyRuns, distinctFamilyOf } from '../deployment/family';
import { EXPORT_FORMAT, EXPORT_VERSION, type ExportHeader } from '../lifecycle/transfer/export-format';
import { type ExportPage, isEveryone, type Section, type Subject } from '../storage/stored-kind';
import type { Progress } from '../worker/protocol';
import { StorageClient } from '../worker/storage-client';

/**
 * All of one agent, or a user's or a group's part of the agent, its sub-agents and the graphs that they wrote to.
 * Only a list that every export has may come as an empty page.
 */
async function* pagesOf(agent: AgentHandle, subject: Subject): AsyncGenerator<ExportPage> {
  if (!isEveryone(subject)) checkFamilyRuns(agent, 'the export would lack its memory');
  const members = isEveryone(subject) ? [agent] : distinctFamilyOf(agent);
  const readers: { client: StorageClient; id: string; page?: ExportPage }[] = [];
  let sections: Omit<Section, 'schema'>[] = [];
  try {
    for (const [client, here] of groupBy(members, (member) => member.client)) {
      const opened = await client.call('openExport', {
        memories: here.map(({ settings }) => settings.memory),
        ...subject,
      });
      readers.push({ client, id: opened.id });
      sections = opened.sections;
    }
    for (const reader of readers) reader.page = await reader.client.call('readExport', { id: reader.id });
    for (const { path, isRequired } of sections) {
      if (isRequired) yield { path, records: [] };
      for (const reader of readers) {
        for (; reader.page?.path === path; reader.page = await reader.client.call('readExport', { id: reader.id }))
          if (reader.page.records.length > 0) yield reader.page;
      }
    }
  } finally {
    // A database that fails here has been closed, with all of its exports.
    await Promise.allSettled(readers.map(({ client, id }) => client.call('closeExport', { id })));
  }
}

function headerOf({ settings }: AgentHandle, { userId, sessionId }: Subject): ExportHeader {
  const groupId = groupOfSession(sessionId);
  return {
    format: EXPORT_FORMAT,
    version: EXPORT_VERSION,
    agentId: settings.memory.agentId,
    ...(userId !== null && { userId }),
    ...(groupId !== null && { groupId }),
  };
}

/** A list lies in the export itself, or in a group such as `graph`. */
function placeOf(path: string): { group?: string; name: string } {
  const [name = '', group] = path.split('.').reverse();
  return { group, name };
}

export async function exportMemory(
  agent: AgentHandle,
  subject: Subject,
  onProgress?: (progress: Progress) => void,
): Promise<ExportHeader> {
  const lists: Record<string, unknown> = {};
  let done = 0;
  for await (const { path, records } of pagesOf(agent, subject)) {
    const { group, name } = placeOf(path);
    const holder = (group ? (lists[group] ??= {}) : lists) as Record<string, unknown[]>;
    (holder[name] ??= []).push(...records);
    onProgress?.({ step: 'exporting', done: (done += records.length) });
  }
  return { ...headerOf(agent, subject), ...lists };
}

/** The JSON between the end of one list and the first record of the next. */
function between(before: string | undefined, after: string | undefined): string {
  const [from, to] = [before, after].map((path) => (path === undefined ? undefined : placeOf(path)));
  const isSameGroup = from?.group === to?.group;
  const closing = from ? `\n]${from.group && !isSameGroup ? '}' : ''}` : '';
  return closing + (to ? `,\n${to.group && !isSameGroup ? `"${to.group}":{\n` : ''}"${to.name}":[` : '}\n');
}

/** The same export as JSON text, one record on a line. The first piece comes only once the database has answered. */
export async function* exportText(agent: AgentHandle, subject: Subject): AsyncGenerator<string> {
  let text = JSON.stringify(headerOf(agent, subject)).slice(0, -1);
  let list: string | undefined;
  let separator = '';
  for await (const { path, records } of pagesOf(agent, subject)) {
    if (path !== list) {
      text += between(list, path);
      list = path;
      separator = '\n';
    }
    for (const record of records) {
      text += separator + JSON.stringify(record);
      separator = ',\n';
    }
    yield text;
    text = '';
  }
  yield between(list, undefined);
}
