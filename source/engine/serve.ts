// The engine's process: it keeps searches from delaying the screen, and the database from staying open while Claude Code runs.
import process from 'node:process';
import {Engine} from './engine.js';
import {serializeError} from './failure.js';
import type {EngineCall, WorkerEvent, EngineReply, EngineOptions} from './protocol.js';

const send = (message: EngineReply | WorkerEvent) => process.send!(message, () => undefined);

export function run(): void {
	process.once('disconnect', () => process.exit());
	process.once('message', (options: EngineOptions) => {
		const engine = new Engine(options, send);
		process.on('message', (call: EngineCall) => {
			void answer(engine, call);
		});
	});
}

async function answer(engine: Engine, {id, method, parameters}: EngineCall): Promise<void> {
	try {
		send({id, result: await (engine[method as keyof Engine] as (...parameters: unknown[]) => unknown)(...parameters)});
	} catch (error) {
		send({id, failure: serializeError(error)});
	}
}
