import { LIMITS } from '../../../../lib/common/limits';
import type { Citation } from '../../../../lib/memory/documents/document-views';
import { t } from '../../../ui/messages';
import type { AgentApi } from '../../tab-props';
import type { Draft } from './composer';

interface Answer {
  agent: { runId: string; sources: Citation[] };
}

function asDataUrl(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve(String(reader.result)));
    reader.addEventListener('error', () => reject(new Error(t('chat.unreadable', { name: file.name }))));
    reader.readAsDataURL(file);
  });
}

export async function sendChat(api: AgentApi, ids: object, { text, files }: Draft): Promise<Answer> {
  const body = { ...ids, message: text };
  if (files.length === 0) return api.send('POST', 'chat', body);
  if (files.reduce((bytes, file) => bytes + file.size, 0) > LIMITS.fileBytes) throw new Error(t('chat.tooLarge'));
  const attachments = await Promise.all(
    files.map(async (file) => ({ filename: file.name, content: await asDataUrl(file) })),
  );
  // As JSON, Node-RED would stop it at its own, lower limit.
  return api.upload('chat', new Blob([JSON.stringify({ ...body, attachments })]));
}
