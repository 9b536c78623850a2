import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { LoadState } from '../../ui/widgets';
import { GraphCanvas } from '../canvas/graph-canvas';
import { dayIn } from '../dates';
import { relationName, t } from '../text';
import { CommandButton } from '../widgets/command-button';
import type { Commands } from './commands';
import { EmptyLayer } from './empty-layer';
import { Legend } from './legend';
import { type Hover, Tooltip } from './tooltip';
import { type Explorer, isForm } from './use-explorer';

interface Props {
  explorer: Explorer;
  commands: Commands;
}

/** The picture, and what floats over it. */
export function Stage(props: Props): JSX.Element {
  const { explorer, commands } = props;
  const { canvas, colours, selected, tab } = explorer;
  const { data: view, error } = explorer.view;
  const element = useRef<HTMLCanvasElement>(null);
  const [hover, setHover] = useState<Hover | null>(null);
  const [chosenType, setType] = useState<string | null>(null);
  const type = view?.entities.some((entity) => entity.type === chosenType) ? chosenType : null;
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const picture = new GraphCanvas(element.current!, {
      onPick(picked) {
        const { select, pane, openPane } = latest.current.explorer;
        if (!isForm(pane)) openPane(null);
        select(picked);
      },
      onOpen: () => latest.current.commands.expand?.(),
      onHover: setHover,
    });
    canvas.current = picture;
    return () => picture.destroy();
  }, []);
  useLayoutEffect(() => {
    if (!view) return;
    canvas.current?.show(
      view.entities.map((entity) => ({ ...entity, colour: colours.of(entity.type) })),
      view.relationships.map((each) => {
        // On a chosen day, all that is drawn held then.
        const status = dayIn(explorer.moment) ? 'current' : each.status;
        const label = status === 'future' ? `${relationName(each)} · ${t('time.status.future')}` : relationName(each);
        return { ...each, label, status };
      }),
    );
  }, [view]);
  useLayoutEffect(() => {
    const picked = selected && selected.kind !== 'note' ? { kind: selected.kind, id: selected.id } : null;
    canvas.current?.attend({ selected: picked, type });
  }, [selected, type]);
  useLayoutEffect(() => canvas.current?.pause(!tab.visible), [tab.visible]);

  function chooseType(next: string | null): void {
    setType(next);
    explorer.select(null);
  }

  const drawn = view && view.entities.length > 0;
  return (
    <div class="amg-stage">
      <div class="amg-picture">
        <canvas ref={element} tabIndex={0} role="application" aria-label={t('picture')} />
        {drawn && (
          <div class="amg-view-buttons">
            <CommandButton quiet command="fit" icon="arrows-alt" commands={commands} />
            <CommandButton quiet command="tidy" icon="magic" commands={commands} />
            <CommandButton quiet command="zoomIn" icon="plus" commands={commands} />
            <CommandButton quiet command="zoomOut" icon="minus" commands={commands} />
          </div>
        )}
        {view && hover && <Tooltip view={view} hover={hover} area={canvas.current!.camera.size} />}
        {view && !drawn && <EmptyLayer {...props} />}
        <LoadState of={{ data: view, error, reload: explorer.refresh }} />
      </div>
      {drawn && <Legend entities={view.entities} colours={colours} chosen={type} onChoose={chooseType} />}
    </div>
  );
}
