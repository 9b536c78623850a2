import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { GraphCanvas } from '../canvas/graph-canvas';
import { spaced, t } from '../text';
import { Button, CommandButton } from '../widgets/buttons';
import { Failure, Loading } from '../widgets/states';
import { type Commands, isForm } from './commands';
import { Legend } from './legend';
import { type Hover, Tooltip } from './tooltip';
import type { Explorer } from './use-explorer';

interface Props {
  explorer: Explorer;
  commands: Commands;
}

function Empty({ explorer: { tab, pane }, commands }: Props): JSX.Element {
  const { graphEnabled } = tab.agent;
  return (
    <div class="am-empty amg-state">
      <strong>{t('empty.title')}</strong>
      <p>{t(graphEnabled ? 'empty.learning' : 'empty.off')}</p>
      {tab.canWrite && !pane && (
        <div class="amg-row">
          {graphEnabled && <Button label={t('empty.chat')} onClick={() => tab.openTab('chat')} />}
          <Button label={t('empty.add')} onClick={commands.addEntity} />
        </div>
      )}
    </div>
  );
}

/** The picture, and what floats over it. */
export function Stage(props: Props): JSX.Element {
  const { explorer, commands } = props;
  const { canvas, colours, selected, tab } = explorer;
  const { data: view, failure } = explorer.view;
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
      view.relationships.map((each) => ({ ...each, label: spaced(each.type), ended: each.validTo !== null })),
    );
  }, [view]);
  useLayoutEffect(() => canvas.current?.attend({ selected, type }), [selected, type]);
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
            <CommandButton command="fit" icon="arrows-alt" commands={commands} />
            <CommandButton command="tidy" icon="magic" commands={commands} />
            <CommandButton command="zoomIn" icon="plus" commands={commands} />
            <CommandButton command="zoomOut" icon="minus" commands={commands} />
          </div>
        )}
        {view && hover && <Tooltip view={view} hover={hover} area={canvas.current!.camera.size} />}
        {failure && <Failure failure={failure} onRetry={explorer.refresh} />}
        {!failure && !drawn && (view ? <Empty {...props} /> : <Loading />)}
      </div>
      {drawn && <Legend entities={view.entities} colours={colours} chosen={type} onChoose={chooseType} />}
    </div>
  );
}
