import { isEnvReference, nodeOfType } from '../../canvas/flow-nodes';
import type { DialogForm } from '../form/dialog-form';
import { holdDone } from '../form/hold-done';
import { draftOf, listStores, provisionStore, type StorageDraft, type StoreKind, type StoreList } from './store-api';
import { neighboursOf, STORE_KINDS, storeOf, unusedNames } from './store-names';
import { StorePicker } from './store-picker';

/** Keeps a memory's Facts and Events selects in step with its storage. */
export class StoresSection {
  private readonly pickers: StorePicker[];
  private readonly isNewMemory: boolean;
  private list: StoreList | undefined;
  /** The storage that was last asked for its stores; an answer about any other is stale. */
  private asked: string | undefined;

  constructor(private readonly form: DialogForm) {
    this.isNewMemory = !RED.nodes.node(form.node.id);
    this.pickers = STORE_KINDS.map(
      (kind) =>
        new StorePicker(form, kind, {
          propose: () => unusedNames(this.takenNames())[kind],
          create: (name) => this.create(kind, name),
        }),
    );
    form.onChange(['storage'], () => void this.load());
  }

  private storage(): StorageDraft {
    return draftOf(nodeOfType('agent-storage', this.form.configId('storage')));
  }

  private neighbours(): Red.Node[] {
    return neighboursOf(this.form.node.id, this.form.configId('storage'));
  }

  private takenNames(): string[] {
    const planned = this.neighbours().flatMap((memory) => STORE_KINDS.map((kind) => storeOf(memory, kind)));
    return [...planned, ...(this.list?.taken ?? [])];
  }

  private show(): void {
    const proposed = unusedNames(this.takenNames());
    for (const picker of this.pickers) {
      const name = this.isNewMemory && !picker.isChosen ? proposed[picker.kind] : undefined;
      picker.show({ list: this.list, neighbours: this.neighbours() }, name);
    }
  }

  /** Until the storage has answered, a proposed name might be one that holds somebody's data. */
  private setWaiting(isWaiting: boolean): void {
    this.form.part('storage-loading').prop('hidden', !isWaiting);
    holdDone(this.form, 'storage', isWaiting && this.isNewMemory ? this.form.node._('hint.loading') : undefined);
  }

  private async load(): Promise<void> {
    const storage = this.storage();
    const asked = JSON.stringify([this.form.configId('storage'), storage]);
    if (asked === this.asked) return;
    this.asked = asked;
    this.list = undefined;
    this.show();
    this.form.part('storage-problem').text('');
    const isReadable = !isEnvReference(this.form.configId('storage'));
    this.setWaiting(isReadable);
    if (!isReadable) return;
    const answer = await listStores(storage).catch((error: Error) => error);
    if (asked !== this.asked) return;
    if (answer instanceof Error) this.form.part('storage-problem').text(answer.message);
    else this.list = answer;
    this.show();
    this.setWaiting(false);
  }

  /** A storage that cannot be read now gets the store at deploy. */
  private async create(kind: StoreKind, name: string): Promise<void> {
    const { list } = this;
    if (list) {
      await provisionStore(this.storage(), kind, name);
      list[kind].push(name);
      list.taken.push(name);
    }
    this.pickers.find((picker) => picker.kind === kind)?.show({ list: this.list, neighbours: this.neighbours() }, name);
  }
}
