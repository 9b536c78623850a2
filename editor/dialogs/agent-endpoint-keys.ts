import { isRecord } from '../../lib/common/json';
import { textOf } from '../canvas/flow-nodes';
import { translatorFor } from '../canvas/translator';
import type { DialogForm } from './form/dialog-form';
import './agent-endpoint.css';

const t = translatorFor('agent-endpoint');

const KEY_BYTES = 24;
/** What a password input holds while its saved value is unchanged. */
const UNCHANGED_PASSWORD = '__PWRD__';

interface Key {
  key: string;
  userId?: string;
}

function newKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(KEY_BYTES));
  return `am-${Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

function keysIn(stored: unknown): Key[] | undefined {
  try {
    const list: unknown = typeof stored === 'string' ? JSON.parse(stored || '[]') : stored;
    if (!Array.isArray(list) || !list.every(isRecord)) return undefined;
    return list.map(({ key, userId }) => ({ key: textOf(key), userId: textOf(userId) || undefined }));
  } catch {
    return undefined;
  }
}

/** The inputs of one row, which write into `entry`. */
function fillRow(row: JQuery, entry: Key): void {
  const reach = $('<div class="agent-dialog-hint">');
  const showReach = (): void =>
    void reach
      .text(t(entry.userId ? 'key.ofUser' : 'key.ofFrontEnd'))
      .toggleClass('agent-dialog-caution', !entry.userId);
  const user = $('<input type="text">')
    .attr({ placeholder: t('key.anyUser'), 'aria-label': t('key.user') })
    .val(entry.userId ?? '')
    .on('input', () => {
      entry.userId = textOf(user.val()).trim() || undefined;
      showReach();
    });
  const key = $('<input type="text" class="agent-endpoint-key" readonly>')
    .attr('aria-label', t('key.key'))
    .val(entry.key);
  const copy = $('<button type="button" class="red-ui-button"><i class="fa fa-clone"></i></button>')
    .attr({ title: t('key.copy'), 'aria-label': t('key.copy') })
    .on('click', () => {
      const { clipboard } = RED as unknown as { clipboard: { copyText(text: string, at: JQuery, note: string): void } };
      clipboard.copyText(entry.key, copy, 'node-red-contrib-agent-memory/agent-endpoint:key.copied');
    });
  row.append($('<div class="agent-dialog-inline">').append(user, key, copy), reach);
  showReach();
}

function showKeys(form: DialogForm, keys: Key[]): void {
  const list = form.part('key-list').children('ol');
  function keep(): void {
    const rows = list.editableList('items').toArray();
    form.input('keys').val(rows.length > 0 ? JSON.stringify(rows.map((row) => $(row).data('entry') as Key)) : '');
  }
  list.editableList<Key>({
    addButton: t('key.add'),
    removable: true,
    height: 'auto',
    addItem(row, _index, item) {
      const entry = { ...item, key: item.key ?? newKey() };
      fillRow(row.data('entry', entry).on('input', keep), entry);
      if (item.key !== undefined) return;
      keep();
      row.find('input').first().trigger('focus');
    },
    removeItem: keep,
  });
  list.editableList('addItems', keys);
}

/** Deployed keys come from a route of their own. The credential is written only once the list is changed. */
export async function prepareKeys(form: DialogForm): Promise<void> {
  const problem = form.part('key-problem');
  let stored: unknown = form.text('keys');
  if (stored === UNCHANGED_PASSWORD) {
    try {
      stored = ((await $.post(`agent-memory/endpoints/${encodeURIComponent(form.node.id)}/keys`)) as { keys: unknown })
        .keys;
    } catch (failure) {
      const isForbidden = [401, 403].includes((failure as JQuery.jqXHR).status);
      return void problem.text(t(isForbidden ? 'error.keysForbidden' : 'error.keysUnreachable'));
    }
  }
  const keys = keysIn(stored);
  if (!keys) problem.text(t('error.keysDamaged'));
  showKeys(form, keys ?? []);
}
