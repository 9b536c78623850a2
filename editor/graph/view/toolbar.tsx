import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { EntitySummary } from '../../../lib/graph/view/view-types';
import { Menu, type MenuItem } from '../../ui/menu';
import { Button, Icon } from '../../ui/widgets';
import { dayIn } from '../dates';
import { type Command, keyLabel } from '../shortcuts';
import { t } from '../text';
import { CommandButton } from '../widgets/command-button';
import { EntityPicker } from '../widgets/entity-picker';
import type { Commands } from './commands';
import type { Edits } from './edits';
import { exportMemory, importMemory } from './transfer';
import { type Explorer, isForm } from './use-explorer';

interface Props {
  explorer: Explorer;
  commands: Commands;
  edits: Edits;
}

export function Toolbar({ explorer, commands, edits }: Props): JSX.Element {
  const { tab, attempt, moment } = explorer;
  const fileInput = useRef<HTMLInputElement>(null);
  const share = (): void => tab.openTab('sharing');
  const item = (command: Command, look: Partial<MenuItem>): MenuItem => ({
    label: t(`command.${command}`),
    hint: keyLabel(command),
    run: commands[command],
    ...look,
  });

  function show({ id }: EntitySummary): void {
    if (!isForm(explorer.pane)) explorer.openPane(null);
    explorer.reveal({ kind: 'entity', id });
    explorer.canvas.current?.focus();
  }

  function importChosen(): void {
    const input = fileInput.current!;
    const file = input.files?.[0];
    // Otherwise choosing the same file again would go unnoticed.
    input.value = '';
    if (file) attempt(() => importMemory(explorer, file));
  }

  return (
    <div class="am-toolbar amg-toolbar">
      <div class="amg-search">
        <Icon name="search" />
        <EntityPicker
          key={explorer.view.data?.erasure}
          explorer={explorer}
          label={t('command.search')}
          placeholder={t('search')}
          onPick={show}
        />
      </div>
      <CommandButton
        command="notes"
        icon="sticky-note-o"
        caption={t('notes.caption')}
        pressed={Boolean(explorer.noteList)}
        commands={commands}
      />
      {tab.canWrite && (
        <>
          <CommandButton command="addEntity" icon="plus-circle" caption={t('entity')} commands={commands} />
          <CommandButton command="addRelationship" icon="link" caption={t('relationship')} commands={commands} />
          <CommandButton command="undo" icon="undo" detail={edits.next('undo')?.text} commands={commands} />
          <span class="amg-wide-only">
            <CommandButton command="redo" icon="repeat" detail={edits.next('redo')?.text} commands={commands} />
          </span>
        </>
      )}
      <span class="amg-wide-only">
        <Button icon="share-alt" onClick={share}>
          {t('share')}
        </Button>
      </span>
      <Menu
        label={t('menu')}
        items={[
          item('toggleEnded', { checked: moment === 'any' }),
          item('chooseDay', { checked: Boolean(dayIn(moment)) }),
          ...(tab.canWrite ? [item('addNote', { icon: 'sticky-note-o' }), item('redo', { icon: 'repeat' })] : []),
          { label: t('shareLong'), icon: 'share-alt', run: share },
          { label: t('import.menu'), icon: 'upload', run: tab.canWrite ? () => fileInput.current?.click() : undefined },
          { label: t('export.menu'), icon: 'download', run: () => attempt(() => exportMemory(explorer)) },
          item('shortcuts', { icon: 'keyboard-o' }),
        ]}
      />
      <input ref={fileInput} type="file" style={{ display: 'none' }} onChange={importChosen} />
    </div>
  );
}
