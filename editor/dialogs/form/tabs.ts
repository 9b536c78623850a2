import type { DialogForm } from './dialog-form';

const KEY_STEPS: Record<string, number> = { Enter: 0, ' ': 0, ArrowLeft: -1, ArrowRight: 1 };

/** Makes a tab of each `data-tab` section of the template. A tab with a problem on it is marked. */
export function prepareTabs(form: DialogForm, onShow?: (name: string) => void): Red.TabBar {
  const sections = form.root.find('[data-tab]');
  const id = `${form.node.type}-dialog-tabs`;
  const list = form.part('tabs').attr('id', id);
  const tabs = RED.tabs.create({
    id,
    onchange(tab) {
      const name = tab.id.slice(id.length + 1);
      sections.prop('hidden', true).filter(`[data-tab="${name}"]`).prop('hidden', false);
      onShow?.(name);
    },
  });
  for (const { dataset } of sections)
    tabs.addTab({ id: `${id}-${dataset.tab}`, label: form.node._(`tab.${dataset.tab}`) });
  // Node-RED's tabs take the focus, but answer only to the mouse.
  list.on('keydown', 'a', (event) => {
    const step = KEY_STEPS[event.key];
    if (step === undefined || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const links = list.find('a.red-ui-tab-label').toArray();
    const at = (links.indexOf(event.currentTarget) + step + links.length) % links.length;
    tabs.activateTab(`${id}-${sections[at]?.dataset.tab}`);
    links[at]?.focus();
  });
  form.root.on('change keyup', () => {
    sections.each((index, section) => {
      const hasProblem = $(section).find('.agent-dialog-error:not(:empty)').length > 0;
      list.children().eq(index).toggleClass('agent-dialog-tab-invalid', hasProblem);
    });
  });
  return tabs;
}
