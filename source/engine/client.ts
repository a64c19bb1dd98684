// Starts the engine and the indexer, and speaks to them.
import {fork, type ChildProcess} from 'node:child_process';
import {once} from 'node:events';
import {UserError} from '../basics/errors.js';
import {programPath} from '../basics/programs.js';
import type {Engine} from './engine.js';
import type {Call, News, Reply, Setup} from './protocol.js';

/** The engine's methods, called from afar. */
export type Ask = <Method extends keyof Engine>(method: Method, ...parameters: Parameters<Engine[Method]>) => Promise<Awaited<ReturnType<Engine[Method]>>>;

export class Workers {
	private readonly children: ChildProcess[] = [];
	private readonly waiting = new Map<number, (reply: Omit<Reply, 'id'>) => void>();
	private engine: ChildProcess | undefined;
	private lastId = 0;
	private isStopped = false;

	constructor(private readonly setup: Setup, private readonly onNews: (news: News) => void) {}

	/** One that has died is started again by the next call. */
	readonly ask: Ask = async (method, ...parameters) => {
		const id = ++this.lastId;
		const {result, failure} = await new Promise<Omit<Reply, 'id'>>(resolve => {
			this.waiting.set(id, resolve);
			if (!this.isStopped) {
				this.engine ??= this.start('engine');
				this.engine.send({id, method, parameters} satisfies Call, () => undefined);
			}
		});
		this.waiting.delete(id);
		if (failure) {
			throw new UserError(failure.message, failure.hint);
		}

		return result as never;
	};

	startIndexer(): void {
		if (!this.isStopped) {
			this.start('indexer');
		}
	}

	/** A kill costs the indexer one batch at most, and frees its lock. */
	async stop(): Promise<void> {
		this.isStopped = true;
		await Promise.all(this.children.filter(child => child.kill('SIGKILL')).map(async child => once(child, 'exit')));
	}

	private start(name: 'engine' | 'indexer'): ChildProcess {
		// Detached, so that Ctrl-Z cannot stop one while it holds the lock. Each ends by itself when this process does.
		const child = fork(programPath(name), {serialization: 'advanced', stdio: ['ignore', 'ignore', 'ignore', 'ipc'], detached: true});
		const onEnd = () => {
			const failure = {message: `The ${name === 'engine' ? 'search' : 'indexer'} stopped unexpectedly.`, hint: 'Run `ccmuster index` to see why.'};
			if (!this.isStopped && name === 'indexer') {
				this.onNews({kind: 'failed', failure});
			} else if (!this.isStopped) {
				this.engine = undefined;
				for (const resolve of this.waiting.values()) {
					resolve({failure});
				}
			}
		};

		child.on('exit', onEnd).on('error', onEnd).on('message', (message: Reply | News) => {
			if ('id' in message) {
				this.waiting.get(message.id)?.(message);
			} else if (!this.isStopped) {
				this.onNews(message);
			}
		});
		child.send(this.setup, () => undefined);
		this.children.push(child);
		return child;
	}
}
