// Starts the engine and the indexer, and speaks to them.
import {fork, type ChildProcess} from 'node:child_process';
import {once} from 'node:events';
import process from 'node:process';
import {UserError} from '../basics/errors.js';
import {programPath} from '../basics/programs.js';
import type {Engine} from './engine.js';
import type {Call, Failure, News, Reply, Setup} from './protocol.js';

/** The engine's methods, called from afar. */
export type Ask = <Method extends keyof Engine>(method: Method, ...parameters: Parameters<Engine[Method]>) => Promise<Awaited<ReturnType<Engine[Method]>>>;

const patienceSeconds = 60;

export class Workers {
	private readonly children: ChildProcess[] = [];
	private readonly waiting = new Map<number, (reply: Omit<Reply, 'id'>) => void>();
	private engine: ChildProcess | undefined;
	private lastId = 0;
	private isStopped = false;

	constructor(private readonly setup: Setup, private readonly onNews: (news: News) => void) {
		// One that is busy would not notice that we have gone.
		process.on('exit', this.kill);
	}

	/** One that has died is started again by the next call. */
	readonly ask: Ask = async (method, ...parameters) => {
		const id = ++this.lastId;
		// Counting ticks leaves out the time that we spend suspended, in which no answer can be read.
		let seconds = 0;
		const clock = setInterval(() => ++seconds === patienceSeconds && this.giveUp(method), 1000).unref();
		const {result, failure} = await new Promise<Omit<Reply, 'id'>>(resolve => {
			this.waiting.set(id, resolve);
			if (!this.isStopped) {
				this.engine ??= this.start('engine');
				this.engine.send({id, method, parameters} satisfies Call, () => undefined);
			}
		});
		clearInterval(clock);
		this.waiting.delete(id);
		if (failure) {
			throw Object.assign(new UserError(failure.message, failure.hint), 'stack' in failure && {stack: failure.stack});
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
		process.off('exit', this.kill);
		await Promise.all(this.kill().map(async child => once(child, 'exit')));
	}

	private readonly kill = () => {
		this.isStopped = true;
		return this.children.filter(child => child.kill('SIGKILL'));
	};

	private giveUp(method: string): void {
		this.engine?.kill('SIGKILL');
		this.failAll({message: `The search gave no answer to “${method}” in ${patienceSeconds} seconds, so it was restarted.`, hint: 'Try again.'});
	}

	private failAll(failure: Failure): void {
		this.engine = undefined;
		for (const resolve of this.waiting.values()) {
			resolve({failure});
		}
	}

	private start(name: 'engine' | 'indexer'): ChildProcess {
		// Detached, so that Ctrl-Z cannot stop one while it holds the lock. Each ends when this process does.
		const child = fork(programPath(name), {serialization: 'advanced', stdio: ['ignore', 'ignore', 'ignore', 'ipc'], detached: true});
		const onEnd = () => {
			const failure = {message: `The ${name === 'engine' ? 'search' : 'indexer'} stopped unexpectedly.`, hint: 'Run `ccmuster index` to see why.'};
			if (!this.isStopped && name === 'indexer') {
				this.onNews({kind: 'failed', failure});
			} else if (!this.isStopped && child === this.engine) {
				this.failAll(failure);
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
