import type { DialogForm } from '../form/dialog-form';
import { holdDone } from '../form/hold-done';
import { isBlank, parseJsonObject } from '../form/properties';
import { prepareTabs } from '../form/tabs';
import { ParameterList } from './parameter-list';
import { listProblem, type Parameter, parametersOf, withParameters } from './parameter-schema';

/** Two views of the hidden `parameters` input, a list and the JSON Schema. The text changes only when one is edited. */
export class ParametersEditor {
  private readonly list: ParameterList;
  private readonly tabs: Red.TabBar;
  /** Made on first view: a code editor cannot measure itself while hidden. */
  private code?: Red.CodeEditor;
  /** The list holds rows that the schema cannot, so it must not be read from the schema again. */
  private isListAhead = false;

  constructor(private readonly form: DialogForm) {
    const saved = form.saved('parameters');
    if (typeof saved === 'object') form.input('parameters').val(JSON.stringify(saved, null, 2));
    this.list = new ParameterList(form.part('list'), (parameters) => this.storeList(parameters));
    this.tabs = prepareTabs(form, (tab) => (tab === 'list' ? this.showList() : this.showCode()));
  }

  resize(): void {
    this.tabs.resize();
    this.code?.resize();
  }

  destroy(): void {
    this.code?.destroy();
    this.code = undefined;
  }

  private schema(): Record<string, unknown> | undefined {
    const text = this.form.text('parameters');
    return isBlank(text) ? {} : parseJsonObject(text);
  }

  private store(text: string): void {
    this.form.input('parameters').val(text).trigger('change');
  }

  private storeList(parameters: Parameter[]): void {
    const problem = listProblem(parameters);
    this.showListProblem(problem);
    if (!problem) this.store(JSON.stringify(withParameters(this.schema() ?? {}, parameters), null, 2));
  }

  private showListProblem(problem?: ReturnType<typeof listProblem>): void {
    const text = problem && this.form.node._(`error.${problem}`);
    this.isListAhead = problem !== undefined;
    this.form.part('list-problem').text(text ?? '');
    holdDone(this.form, 'parameters', text);
  }

  private showList(): void {
    if (this.isListAhead) return;
    const schema = this.schema();
    const parameters = schema && parametersOf(schema);
    this.list.show(parameters ?? []);
    this.form.part('list-row').prop('hidden', !parameters);
    this.form.part('no-list').prop('hidden', Boolean(parameters));
  }

  private showCode(): void {
    const value = this.form.text('parameters');
    this.destroy();
    const code = RED.editor.createEditor({ id: 'agent-tool-schema-editor', mode: 'ace/mode/json', value });
    code.on('change', () => {
      this.showListProblem();
      this.store(code.getValue());
    });
    this.code = code;
  }
}
