import { parseToolNames } from '../../../nodes/agent-mcp/fields';
import { textOf } from '../../canvas/flow-nodes';
import { translatorFor } from '../../canvas/translator';
import type { DialogForm } from '../form/dialog-form';
import { typedSecret } from './credentials';
import './tool-list.css';

interface ListedTool {
  name: string;
  description: string;
  isReadOnly: boolean;
}

const t = translatorFor('agent-mcp');

const ADDRESS = ['transport', 'url', 'command', 'args'];

function failureText({ status, responseJSON }: JQuery.jqXHR): string {
  if (status === 401 || status === 403) return t('error.forbidden');
  return textOf(responseJSON?.error?.message) || t('error.unreachable');
}

/** The server's tools, to tick. The text field holds the choice, so it also works while the server is down. */
export class ToolList {
  private tools: ListedTool[] | undefined;
  private request: JQuery.jqXHR | undefined;
  private askedAt = '';

  constructor(private readonly form: DialogForm) {
    form.part('list').on('click', () => this.load());
    form.input('tools').on('input', () => this.show());
    form.onChange(ADDRESS, () => this.address() !== this.askedAt && this.clear());
  }

  /** Also ends a program that was started for the list. */
  clear(): void {
    this.request?.abort();
    this.tools = undefined;
    this.form.part('list-error').text('');
    this.show();
  }

  private address(): string {
    return JSON.stringify(ADDRESS.map((property) => this.form.text(property)));
  }

  private load(): void {
    const { form } = this;
    this.clear();
    this.askedAt = this.address();
    const fields = Object.fromEntries([...ADDRESS, 'timeout'].map((property) => [property, form.text(property)]));
    const server = { ...fields, id: form.node.id, token: typedSecret(form, 'token'), env: typedSecret(form, 'env') };
    const body = { method: 'POST', contentType: 'application/json', data: JSON.stringify({ server }) };
    form.part('list-state').text(t('tools.listing'));
    this.request = $.ajax('agent-memory/mcp/tools', body)
      .done(({ tools, problems }: { tools: ListedTool[]; problems: string[] }) => {
        this.tools = tools;
        form.part('list-error').text(problems.join(' '));
      })
      .fail((failure, status) => status !== 'abort' && form.part('list-error').text(failureText(failure)))
      .always(() => this.show());
  }

  private show(): void {
    const { form, tools = [] } = this;
    const named = parseToolNames(form.text('tools')) ?? [];
    const missing = named.filter((name) => !tools.some((tool) => tool.name === name));
    const rows = [
      ...missing.map((name) => this.row(name, true, t('tools.missing'), '')),
      ...tools.map(({ name, description, isReadOnly }) =>
        this.row(name, named.length === 0 || named.includes(name), isReadOnly ? t('tools.readOnly') : '', description),
      ),
    ];
    form
      .part('tools')
      .empty()
      .append(rows)
      .prop('hidden', tools.length === 0);
    this.showCount();
  }

  private showCount(): void {
    const { form, tools } = this;
    const named = parseToolNames(form.text('tools')) ?? [];
    const ticked = tools?.filter(({ name }) => named.includes(name)).length;
    const state = tools?.length === 0 ? 'none' : named.length === 0 ? 'allTicked' : 'someTicked';
    form.part('list-state').text(tools ? t(`tools.${state}`, { ticked, total: tools.length }) : '');
  }

  private row(name: string, checked: boolean, mark: string, description: string): JQuery {
    const box = $<HTMLInputElement>('<input type="checkbox">').val(name).prop({ checked });
    box.on('change', () => this.onTick(box));
    const hint = (text: string): JQuery => $('<div class="agent-dialog-hint">').text(text);
    return $('<li>').append(
      $('<label class="agent-dialog-check">').append(box, $('<span>').text(name), hint(mark)),
      hint(description).attr('title', description),
    );
  }

  private onTick(box: JQuery): void {
    const { form, tools = [] } = this;
    const ticked = [...form.part('tools').find<HTMLInputElement>(':checked')].map(({ value }) => value);
    if (ticked.length === 0) {
      box.prop('checked', true);
      form.part('list-state').text(t('tools.keepOne'));
      return;
    }
    const isAll = ticked.length === tools.length && tools.every(({ name }) => ticked.includes(name));
    const needsJson = ticked.some((name) => /[,;\n]|^[[{]/.test(name));
    form
      .input('tools')
      .val(isAll ? '' : needsJson ? JSON.stringify(ticked) : ticked.join(', '))
      .trigger('change');
    this.showCount();
  }
}
