import type {App} from '../app.js';
import type {Key} from '../input.js';
import type {Action} from '../keys.js';

/** While a handler's promise is pending, no further key is read, unless the handler stops to ask something. */
export type Handler = (app: App, key: Key) => void | Promise<void>;

export type Handlers = Partial<Record<Action, Handler>>;
