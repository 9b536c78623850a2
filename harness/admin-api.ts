import type { Login } from './browser';
import type { FlowHost } from './node-red';

const PASSWORD = 'open sesame';
const PASSWORD_HASH = '$2b$04$VmocGk8blwr8JIQD1NK7nuAytLM48E9HOj8dRqrp/CmSGISJt3Jpe';

const PERMISSIONS = {
  admin: '*',
  reader: 'read',
  viewer: ['read', 'agent-memory.view'],
  keeper: ['read', 'agent-memory.view', 'agent-memory.write'],
};

export type AdminUser = keyof typeof PERMISSIONS;

/** Node-RED behind a login, with its editor away from the root. */
export const SECURED_SETTINGS = {
  httpAdminRoot: '/plant/admin',
  adminAuth: {
    type: 'credentials',
    users: Object.entries(PERMISSIONS).map(([username, permissions]) => ({
      username,
      password: PASSWORD_HASH,
      permissions,
    })),
  },
};

export function loginOf(username: AdminUser): Login {
  return { username, password: PASSWORD };
}

export async function tokenOf({ adminUrl }: FlowHost, user: AdminUser): Promise<string> {
  const form = new URLSearchParams({
    client_id: 'node-red-editor',
    grant_type: 'password',
    scope: '',
    ...loginOf(user),
  });
  const response = await fetch(`${adminUrl}/auth/token`, { method: 'POST', body: form });
  if (!response.ok) throw new Error(`${user} could not log in: ${await response.text()}`);
  return ((await response.json()) as { access_token: string }).access_token;
}

export interface AdminAnswer {
  status: number;
  headers: Headers;
  /** Parsed if it is JSON. */
  body: unknown;
}

/** Calls a route below `agent-memory/`. `route` is such as "GET agents". */
export async function callAdmin(
  { adminUrl }: FlowHost,
  route: string,
  { body, token }: { body?: unknown; token?: string } = {},
): Promise<AdminAnswer> {
  const [method, path] = route.split(' ');
  const response = await fetch(`${adminUrl}/agent-memory/${path}`, {
    method,
    headers: {
      connection: 'close',
      'content-type': 'application/json',
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify(body),
  });
  const { status, headers } = response;
  return {
    status,
    headers,
    body: await (headers.get('content-type')?.includes('json') ? response.json() : response.text()),
  };
}
