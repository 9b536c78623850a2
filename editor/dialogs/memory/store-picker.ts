import { storeNameProblem, tableNameOf } from '../../../lib/storage/store-name';
import { isEnvReference } from '../../canvas/flow-nodes';
import { translatorFor } from '../../canvas/translator';
import type { DialogForm } from '../form/dialog-form';
import { holdDone } from '../form/hold-done';
import type { StoreKind, StoreList } from './store-api';
import { storeOf } from './store-names';

const t = translatorFor('agent-memory');

export interface StoreSources {
  /** Undefined while the storage is being read, or cannot be. */
  list: StoreList | undefined;
  neighbours: Red.Node[];
}

export interface PickerActions {
  /** A name that nothing uses. */
  propose(): string;
  /** Rejects with the reason to show. */
  create(name: string): Promise<void>;
}

/** The select of one kind of store, with its plus button and the row in which a new store is named. */
export class StorePicker {
  /** Whether a person picked the name, as opposed to its being proposed. */
  isChosen = false;
  private sources: StoreSources = { list: undefined, neighbours: [] };

  constructor(
    private readonly form: DialogForm,
    readonly kind: StoreKind,
    private readonly actions: PickerActions,
  ) {
    form.input(kind).on('input', () => (this.isChosen = true));
    form.onChange([kind], () => this.describe());
    RED.popover.tooltip(this.part('add'), t(`${kind}.add`));
    this.part('add').on('click', () => this.startNaming());
    this.part('cancel').on('click', () => this.stopNaming());
    this.part('create').on('click', () => void this.create());
    this.part('name').on('keydown', (event) => {
      if (event.key !== 'Enter' && event.key !== 'Escape') return;
      event.stopPropagation();
      event.preventDefault();
      this.part(event.key === 'Enter' ? 'create' : 'cancel').trigger('click');
    });
  }

  show(sources: StoreSources, selected = this.form.text(this.kind)): void {
    this.sources = sources;
    const existing = sources.list?.[this.kind] ?? [];
    const planned = sources.neighbours.map((memory) => storeOf(memory, this.kind));
    const others = [...new Set([...existing, ...planned])].filter((name) => name && name !== tableNameOf(selected));
    const options = [...others, selected].sort().map((name) => new Option(name, name));
    this.form.input(this.kind).empty().append(options).val(selected).trigger('change');
    this.part('create').text(t(sources.list ? 'store.create' : 'store.useName'));
  }

  private part(name: string): JQuery {
    return this.form.part(`${this.kind}-${name}`);
  }

  private describe(): void {
    const { list, neighbours } = this.sources;
    const selected = this.form.text(this.kind);
    const table = tableNameOf(selected);
    const sharer = neighbours.find((memory) => storeOf(memory, this.kind) === table);
    const isKnown = list && !isEnvReference(selected) && !storeNameProblem(selected);
    const state = list?.[this.kind].includes(table) ? 'exists' : list?.taken.includes(table) ? 'otherTable' : 'new';
    const sentences = [
      isKnown && t(`${this.kind}.${state}`),
      sharer && t('store.shared', { memory: RED.utils.getNodeLabel(sharer, sharer.id) }),
    ];
    this.part('state')
      .text(sentences.filter(Boolean).join(' '))
      .toggleClass('agent-dialog-error', Boolean(isKnown) && state === 'otherTable');
  }

  private startNaming(): void {
    this.part('naming').prop('hidden', false);
    holdDone(this.form, this.kind, t(`${this.kind}.unfinished`));
    this.part('problem').text('');
    this.part('name').val(this.actions.propose()).trigger('focus').trigger('select');
  }

  private stopNaming(): void {
    this.part('naming').prop('hidden', true);
    holdDone(this.form, this.kind, undefined);
    this.part('add').trigger('focus');
  }

  private async create(): Promise<void> {
    const name = String(this.part('name').val());
    const exists = this.sources.list?.[this.kind].includes(tableNameOf(name));
    const problem = storeNameProblem(name) ?? (exists ? t('store.alreadyExists') : '');
    this.part('problem').text(problem);
    if (problem) return;
    this.part('create').prop('disabled', true);
    try {
      await this.actions.create(tableNameOf(name));
      this.isChosen = true;
      this.stopNaming();
    } catch (error) {
      this.part('problem').text((error as Error).message);
    } finally {
      this.part('create').prop('disabled', false);
    }
  }
}
