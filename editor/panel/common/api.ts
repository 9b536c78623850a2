import type { AgentApi, ApiFailure, Query } from '../tab-props';
import { t } from '../../ui/messages';

const JSON_TYPE = 'application/json';

function failure(status: number, code: string, message: string): ApiFailure {
  return Object.assign(new Error(message), { status, code });
}

/** Node-RED answers a missing permission and an ended sign-in alike. The editor knows what the user was granted. */
function refusal(status: number, method: string, mayAlsoNeed: string[]): ApiFailure {
  const needed = [`agent-memory.${method === 'GET' ? 'view' : 'write'}`, ...mayAlsoNeed];
  const permission = needed.find((name) => !RED.user.hasPermission(name));
  if (!permission) return failure(status, 'signed-out', t('error.signedOut'));
  return failure(status, 'forbidden', t('error.forbidden', { permission }));
}

function failureOf(status: number, body: unknown, method = 'GET', mayAlsoNeed: string[] = []): ApiFailure {
  if (status === 0) return failure(0, 'unreachable', t('error.unreachable'));
  if (status === 401 || status === 403) return refusal(status, method, mayAlsoNeed);
  const { code, message } = (body as { error?: { code?: string; message?: string } } | undefined)?.error ?? {};
  if (code && message) return failure(status, code, message);
  if (status === 413) return failure(status, 'limit-exceeded', t('error.tooLarge'));
  return failure(status, 'unexpected', t('error.unexpected', { status }));
}

/** Only jQuery with a relative URL gets the editor's token and honours `httpAdminRoot`. */
export async function request<T>(path: string, settings: JQuery.AjaxSettings = {}, mayAlsoNeed?: string[]): Promise<T> {
  try {
    return (await $.ajax(`agent-memory/${path}`, { dataType: 'json', ...settings })) as T;
  } catch (thrown) {
    const { status, responseJSON } = thrown as JQuery.jqXHR;
    throw failureOf(status, responseJSON, settings.method, mayAlsoNeed);
  }
}

function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return search ? `${path}${path.includes('?') ? '&' : '?'}${search}` : path;
}

/** A blob, because a large export does not fit in a string. */
async function fetchBlob(path: string): Promise<Blob> {
  const xhr = new XMLHttpRequest();
  try {
    await request(path, { dataType: 'binary', xhr: () => xhr, xhrFields: { responseType: 'blob' } });
    return xhr.response as Blob;
  } catch {
    const body: unknown = await new Response(xhr.response as Blob | null).json().catch(() => undefined);
    throw failureOf(xhr.status, body);
  }
}

function saveAs(blob: Blob, fileName: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function agentApi(nodeId: string): AgentApi {
  const base = `agents/${encodeURIComponent(nodeId)}/`;
  return {
    get: (path, query) => request(base + withQuery(path, query)),
    send: (method, path, body) =>
      request(base + path, { method, contentType: JSON_TYPE, data: JSON.stringify(body ?? {}) }),
    download: async (path, query, fileName) => saveAs(await fetchBlob(base + withQuery(path, query)), fileName),
    upload(path, file, onProgress) {
      const xhr = new XMLHttpRequest();
      xhr.upload.addEventListener('progress', ({ loaded, total }) => total > 0 && onProgress?.(loaded / total));
      const body = { contentType: 'application/octet-stream', data: file, processData: false };
      return request(base + path, { method: 'POST', xhr: () => xhr, ...body });
    },
  };
}
