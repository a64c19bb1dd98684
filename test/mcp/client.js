// Speaks MCP to `ccmuster mcp` over its stdio, as Claude Code does.
import readline from 'node:readline';

export async function connect(home, {args = [], ...options}) {
	const server = home.run(['mcp', ...args], {...options, stdin: 'pipe', buffer: {stdout: false}});
	const waiting = new Map();
	const received = [];
	readline.createInterface({input: server.stdout}).on('line', line => {
		const message = JSON.parse(line);
		received.push(message);
		waiting.get(message.id)?.(message);
	});
	const send = message => server.stdin.write(`${JSON.stringify({jsonrpc: '2.0', ...message})}\n`);
	const request = (method, parameters) => new Promise(resolve => {
		const id = waiting.size + 1;
		waiting.set(id, resolve);
		send({id, method, params: parameters});
	});
	await request('initialize', {protocolVersion: '2025-06-18', capabilities: {}, clientInfo: {name: 'test', version: '1'}});
	send({method: 'notifications/initialized'});
	return {
		/** Every message from the server so far. */
		received,
		send,
		request,
		async call(name, input) {
			const {result} = await request('tools/call', {name, arguments: input});
			return {text: result.content[0].text, isError: result.isError === true};
		},
		/** Gives the process's result. */
		close() {
			server.stdin.end();
			return server;
		},
	};
}
