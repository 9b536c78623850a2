import type { Node, NodeAPI } from 'node-red';
import type { AgentError } from '../../lib/common/agent-error';
import { deployment } from '../deployment';
import type { Message } from './typed-property';

export type Outputs = (Message | Message[] | null)[];

/** The callbacks of one input. */
export interface Exchange {
  msg: Message;
  send(outputs: Outputs): void;
  done(error?: Error): void;
}

/**
 * Ends a node's inputs. What a node sends while a deploy is stopping it reaches nobody, not even Catch, and an HTTP
 * client would wait for ever. So the outcome is handed to the node that takes its place.
 */
export class Outlet {
  private closed = false;

  constructor(
    private readonly RED: NodeAPI,
    private readonly node: Node,
  ) {
    node.on('close', () => {
      this.closed = true;
      deployment.unsettle();
    });
  }

  get isOpen(): boolean {
    return !this.closed;
  }

  async succeed({ send, done }: Exchange, outputs: Outputs): Promise<void> {
    const successor = this.closed ? await this.successor() : undefined;
    if (successor) successor.send(outputs);
    else send(outputs);
    done();
  }

  async fail({ msg, done }: Exchange, error: AgentError): Promise<void> {
    const successor = this.closed ? await this.successor() : undefined;
    if (successor) successor.error(error, msg);
    else done(error);
  }

  private async successor(): Promise<Node | undefined> {
    await deployment.whenAtRest();
    return this.RED.nodes.getNode(this.node.id) ?? undefined;
  }
}
