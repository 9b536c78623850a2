import './graph.css';
import './view/stage.css';
import './panes.css';
import { render } from 'preact';
import type { GraphViewBundle } from '../panel/tab-props';
import { GraphTab } from './graph-tab';

const agentMemoryGraphView: GraphViewBundle = {
  render: (element, props) => render(<GraphTab {...props} />, element),
  unmount: (element) => render(null, element),
};

Object.assign(window, { agentMemoryGraphView });
