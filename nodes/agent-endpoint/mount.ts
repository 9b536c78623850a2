import type { Application, RequestHandler } from 'express';
import type { NodeAPI } from 'node-red';
import type { Endpoint, Handler } from '../../lib/endpoint/endpoint';
import { invalidConfig } from '../common/config-reader';

/** Express has no way to put a handler first, nor to name the application above. Node-RED's HTTP In does the same. */
interface ExpressInternals {
  parent?: Application & ExpressInternals;
  _router?: { stack: { handle: unknown }[] };
  router: { stack: { handle: unknown }[] };
}

/** The running endpoints. Express cannot take a route away, so one handler looks them up here. */
export class Mounts {
  private readonly byPath = new Map<string, Endpoint>();
  private isPastAdmin = false;

  constructor(private readonly RED: NodeAPI) {
    RED.httpNode.use((request, response, next) => {
      const handler = this.handlerAt(request.path);
      if (handler) handler(request, response);
      else next();
    });
  }

  /** Returns the way to take it off again. */
  add(path: string, endpoint: Endpoint): () => void {
    if (this.byPath.has(path))
      throw invalidConfig(`Another agent-endpoint has the path "${path || '/'}". Give each its own.`);
    this.leadPastAdmin();
    this.byPath.set(path, endpoint);
    return () => void this.byPath.delete(path);
  }

  private handlerAt(url: string, root = ''): Handler | undefined {
    for (const [path, endpoint] of this.byPath) {
      const base = root + path;
      const handler = url.startsWith(base) && endpoint.handlerAt(url.slice(base.length).replace(/\/$/, ''));
      if (handler) return handler;
    }
    return undefined;
  }

  /**
   * By default the editor and the flows share a root, and the editor's parser reads every JSON body first: before
   * any key is checked, up to 5 MB, and with a web page for an error.
   */
  private leadPastAdmin(): void {
    const admin = (this.RED.httpAdmin as unknown as ExpressInternals).parent;
    if (this.isPastAdmin || !admin) return;
    this.isPastAdmin = true;
    const root = String(this.RED.settings.httpNodeRoot ?? '/').replace(/\/$/, '');
    const leave: RequestHandler = ({ originalUrl = '' }, _response, next) =>
      this.handlerAt(originalUrl.split('?')[0] ?? '', root) ? next('router') : next();
    admin.use(leave);
    const { stack } = (admin as ExpressInternals)._router ?? (admin as ExpressInternals).router;
    stack.unshift(
      ...stack.splice(
        stack.findIndex(({ handle }) => handle === leave),
        1,
      ),
    );
  }
}
