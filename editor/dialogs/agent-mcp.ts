import { parseArguments, parseToolNames, parseUrl } from '../../nodes/agent-mcp/fields';
import { MCP_CREDENTIALS, MCP_PROPERTIES } from '../../nodes/agent-mcp/properties';
import { textOf } from '../canvas/flow-nodes';
import { translatorFor } from '../canvas/translator';
import { bindToken, prepareEnvironment } from './agent-mcp/credentials';
import { ToolList } from './agent-mcp/tool-list';
import { DialogForm } from './form/dialog-form';
import { type Check, isBlank, propertiesOf } from './form/properties';

const t = translatorFor('agent-mcp');

const FIELDS = { http: ['url', 'token'], stdio: ['command', 'args', 'env'] };

let toolList: ToolList | undefined;

/** A field of the other transport is hidden, so it may hold anything. */
function checkFor(transport: keyof typeof FIELDS, field: string, isRight: (value: unknown) => unknown): Check {
  return (value, node) =>
    DialogForm.currentValue(node, 'transport') !== transport || isRight(value) ? undefined : t(`error.${field}`);
}

function prepareTransport(form: DialogForm): void {
  let allowStdio = true;
  function show(): void {
    const chosen = form.text('transport');
    for (const [transport, fields] of Object.entries(FIELDS))
      for (const field of fields) form.row(field).prop('hidden', transport !== chosen);
    form.part('stdio-off').text(chosen === 'stdio' && !allowStdio ? t('error.stdioOff') : '');
  }
  form.onChange(['transport'], show);
  void $.getJSON('agent-memory/mcp/settings', (settings: { allowStdio: boolean }) => {
    ({ allowStdio } = settings);
    show();
  });
}

function closeToolList(): void {
  toolList?.clear();
  toolList = undefined;
}

RED.nodes.registerType('agent-mcp', {
  category: 'config',
  ...propertiesOf(t, MCP_PROPERTIES, {
    url: checkFor('http', 'url', (value) => parseUrl(textOf(value))),
    command: checkFor('stdio', 'command', (value) => !isBlank(value)),
    args: checkFor('stdio', 'args', parseArguments),
    tools: (value) => (parseToolNames(value) ? undefined : t('error.tools')),
  }),
  credentials: MCP_CREDENTIALS,
  label() {
    const place = this.transport === 'stdio' ? textOf(this.command) : parseUrl(textOf(this.url))?.host;
    return this.name || place || t('paletteLabel');
  },
  oneditprepare() {
    const form = new DialogForm(this);
    form.prepare();
    prepareTransport(form);
    bindToken(form);
    prepareEnvironment(form);
    toolList = new ToolList(form);
  },
  oneditsave() {
    new DialogForm(this).save();
    closeToolList();
  },
  oneditcancel: closeToolList,
  oneditdelete: closeToolList,
});
