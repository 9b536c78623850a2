import { randomUUID } from 'node:crypto';
import { AgentError } from '../../common/agent-error';
import type { ExportPage, ExportSource, Section } from '../../storage/stored-kind';
import { SECTIONS, TRANSFERS } from '../stored-kinds';

/** The exports that the main thread is reading, page by page. */
const open = new Map<string, AsyncGenerator<ExportPage, undefined>>();

async function* pagesOf(source: ExportSource): AsyncGenerator<ExportPage, undefined> {
  for (const transfer of TRANSFERS) yield* transfer.export(source);
}

export function openExport(source: ExportSource): { id: string; sections: Omit<Section, 'schema'>[] } {
  const id = randomUUID();
  open.set(id, pagesOf(source));
  return { id, sections: SECTIONS.map(({ path, isRequired }) => ({ path, isRequired })) };
}

/** Undefined after the last page. */
export async function readExport(id: string): Promise<ExportPage | undefined> {
  const pages = open.get(id);
  if (!pages) throw new AgentError('interrupted', 'The database was closed during the export. Run it again.');
  return (await pages.next()).value;
}

export function closeExport(id: string): void {
  open.delete(id);
}
