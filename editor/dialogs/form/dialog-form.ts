import { isEnvReference, isOn, textOf } from '../../canvas/flow-nodes';
import { savedValue } from './saved-value';
import './dialog.css';

const NODE_ID = 'data-node-id';
const NO_CONFIG = '_ADD_';

/** The form of the dialog that is open for a node. */
export class DialogForm {
  readonly root: JQuery;
  private readonly prefix: string;

  constructor(readonly node: Red.Node) {
    const isConfig = node._def.category === 'config';
    this.prefix = isConfig ? 'node-config-input' : 'node-input';
    // Dialogs stack: a storage opens over its memory, and that over an agent.
    this.root = $(`.agent-dialog[data-type="${node.type}"]`);
  }

  /** What a property is in the node's dialog if that is open, else on the node; with its default. */
  static currentValue(node: Red.Node, property: string): unknown {
    const form = new DialogForm(node);
    return form.isOpen() ? form.text(property) : form.saved(property);
  }

  isOpen(): boolean {
    return this.root.attr(NODE_ID) === this.node.id;
  }

  input(property: string): JQuery {
    return this.root.find(`#${this.prefix}-${property}`);
  }

  /** An element of the template, by its `data-part`. */
  part(name: string): JQuery {
    return this.root.find(`[data-part="${name}"]`);
  }

  row(property: string): JQuery {
    return this.input(property).closest('.form-row');
  }

  text(property: string): string {
    return textOf(this.input(property).val());
  }

  /** Ticked, or left to an environment variable. */
  mayBeOn(property: string): boolean {
    return this.input(property).is(':checked, :indeterminate');
  }

  /** The id in a config node's select, or blank. */
  configId(property: string): string {
    return this.text(property).replace(NO_CONFIG, '');
  }

  /** Says what having no config node means, where Node-RED would say "none". It refills the select after each edit. */
  nameBlankChoice(property: string, label: string): void {
    this.onChange([property], () => this.input(property).find(`[value="${NO_CONFIG}"]`).text(label));
  }

  saved(property: string): unknown {
    return savedValue(this.node, property);
  }

  /** Node-RED triggers `change` on every input once the dialog is prepared, so the listener also sets the start. */
  onChange(properties: string[], listener: () => void): void {
    for (const property of properties) this.input(property).on('change input', listener);
  }

  /** Call first in `oneditprepare`. Shows defaults, and values that Node-RED alone would garble or drop. */
  prepare(): void {
    this.root.attr(NODE_ID, this.node.id);
    for (const [property, definition] of Object.entries(this.node._def.defaults)) {
      if (!definition.type) this.show(this.input(property), this.saved(property));
    }
    this.unfoldWhatIsSet();
    // Waiting for a pasted value's `change` would move the next button away under the click.
    this.root.on('change input keyup', () => this.showProblems());
  }

  /** Call last in `oneditsave`. */
  save(): void {
    for (const property of Object.keys(this.node._def.defaults)) {
      const input = this.input(property);
      // Node-RED compares loosely, and would take a cleared 0 for no change.
      if (this.node[property] === 0 && input.val() === '') this.node[property] = '';
      // Node-RED reads inputs by id, so this one keeps its `${NAME}`.
      if (input.prop('indeterminate')) input.removeAttr('id');
    }
    this.node.configVersion = this.saved('configVersion');
  }

  /** A fold hides only defaults. */
  private unfoldWhatIsSet(): void {
    const { defaults, upgrade } = this.node._def;
    const whenLeftOut = upgrade({} as Red.Node);
    for (const [property, { value: proposed }] of Object.entries(defaults)) {
      const isDefault = [proposed, whenLeftOut[property]].map(textOf).includes(textOf(this.saved(property)));
      if (!isDefault) this.input(property).parents('details').prop('open', true);
    }
  }

  private show(input: JQuery, value: unknown): void {
    if (input.is(':checkbox')) {
      input.prop({ checked: isOn(value), indeterminate: isEnvReference(value) });
      return;
    }
    const text = textOf(value);
    input.val(text);
    if (!input.is('select') || input.val() !== null) return;
    input.append(new Option(text, text)).val(text);
  }

  /** Node-RED only has a tooltip for what is wrong, and none on a typed input. */
  private showProblems(): void {
    for (const [property, { validate, type }] of Object.entries(this.node._def.defaults)) {
      const row = this.row(property);
      if (!validate || type || row.length === 0) continue;
      const value = this.text(property);
      const result = isEnvReference(value) || validate.call(this.node, value, {});
      const shown = row.children(`[data-problem="${property}"]`);
      const line = shown.length > 0 ? shown : $('<div class="agent-dialog-error">').attr('data-problem', property);
      row.append(line.text(typeof result === 'string' ? result : ''));
    }
  }
}
