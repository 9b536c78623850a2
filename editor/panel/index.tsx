import { render } from 'preact';
import './panel.css';
import { t } from '../ui/messages';
import { watchTyping } from '../ui/typed-forms';
import { Panel } from './shell/panel';

const TAB_ID = 'agent-memory';
const SHOW_ACTION = 'agent-memory:show-panel';

const showSidebar = (): void => RED.sidebar.show(TAB_ID);

function addPanel(): () => void {
  const home = Object.assign(document.createElement('div'), { className: 'am-home' });
  const root = home.appendChild(Object.assign(document.createElement('div'), { className: 'am-panel', tabIndex: -1 }));
  // The editor listens for its shortcuts on the window.
  for (const event of ['keydown', 'keyup']) root.addEventListener(event, (key) => key.stopPropagation());
  watchTyping(root);
  RED.actions.add(SHOW_ACTION, showSidebar, { label: t('panel.show') });
  RED.sidebar.addTab({
    id: TAB_ID,
    label: t('panel.label'),
    name: t('panel.name'),
    iconClass: 'am-sidebar-icon',
    content: home,
    action: SHOW_ACTION,
    pinned: true,
  });
  render(<Panel root={root} showSidebar={showSidebar} />, root);
  return () => {
    render(null, root);
    RED.sidebar.removeTab(TAB_ID);
    RED.actions.remove(SHOW_ACTION);
  };
}

let removePanel: (() => void) | undefined;

RED.plugins.registerPlugin('agent-memory-panel', {
  type: 'agent-memory',
  onadd() {
    removePanel = addPanel();
  },
  onremove: () => removePanel?.(),
});
