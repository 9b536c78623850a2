import type { DialogForm } from './dialog-form';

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
  form.root.on('change keyup', () => {
    sections.each((index, section) => {
      const hasProblem = $(section).find('.agent-dialog-error:not(:empty)').length > 0;
      list.children().eq(index).toggleClass('agent-dialog-tab-invalid', hasProblem);
    });
  });
  return tabs;
}
