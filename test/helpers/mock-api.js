// A stand-in for the Messages API, enough for Claude Code. It prints its address once it listens.
//   node mock-api.js <scripts.json> <requests.jsonl>
// A script is {when, replies, status}. The newest prompt that contains a script's `when` is answered with its
// `replies` in turn, one for the prompt and one for each tool result, or fails with its HTTP `status`.
// A reply is text, or {tool, input}. Anything unscripted is answered with "Done.".
import {randomUUID} from 'node:crypto';
import fs from 'node:fs';
import http from 'node:http';
import process from 'node:process';
import {json} from 'node:stream/consumers';

const [scriptsFile, logFile] = process.argv.slice(2);

const server = http.createServer(async (request, response) => {
	const {pathname} = new URL(request.url, 'http://127.0.0.1');
	if (request.method !== 'POST' || pathname !== '/v1/messages') {
		send(response, pathname.endsWith('/count_tokens') ? 200 : 404, {input_tokens: 100});
		return;
	}

	const body = await json(request).catch(() => ({messages: []}));
	// Side requests, such as the one for a title, offer no tools.
	const isTurn = body.tools?.length > 0;
	const {script, step} = isTurn ? findScript(body.messages) : {};
	if (isTurn) {
		fs.appendFileSync(logFile, `${JSON.stringify({...body, tools: body.tools.map(({name}) => name)})}\n`);
	}

	if (script?.status) {
		send(response, script.status, {type: 'error', error: {type: 'invalid_request_error', message: 'A scripted failure'}});
		return;
	}

	const message = messageFor(body.model, script?.replies?.[step] ?? (isTurn ? 'Done.' : '{}'));
	if (body.stream) {
		stream(response, message);
	} else {
		send(response, 200, message);
	}
});

server.listen(0, '127.0.0.1', () => {
	console.log(`http://127.0.0.1:${server.address().port}`);
});

// The test holds the other end, so this never outlives it.
process.stdin.resume().on('end', () => process.exit());

function findScript(messages) {
	const scripts = JSON.parse(fs.readFileSync(scriptsFile, 'utf8'));
	let step = 0;
	for (const {role, content} of messages.toReversed()) {
		const text = typeof content === 'string' ? content : content.map(block => block.text ?? '').join('\n');
		const script = role === 'user' && scripts.findLast(({when}) => text.includes(when));
		if (script) {
			return {script, step};
		}

		step += role === 'assistant' ? 1 : 0;
	}

	return {};
}

function messageFor(model, reply) {
	const id = randomUUID().replaceAll('-', '');
	const isText = typeof reply === 'string';
	return {
		id: `msg_${id}`,
		type: 'message',
		role: 'assistant',
		model,
		content: [isText ? {type: 'text', text: reply} : {type: 'tool_use', id: `toolu_${id}`, name: reply.tool, input: reply.input}],
		stop_reason: isText ? 'end_turn' : 'tool_use',
		usage: {input_tokens: 100, output_tokens: 10},
	};
}

function stream(response, message) {
	const [block] = message.content;
	const [empty, delta] = block.type === 'text'
		? [{text: ''}, {type: 'text_delta', text: block.text}]
		: [{input: {}}, {type: 'input_json_delta', partial_json: JSON.stringify(block.input)}];
	const events = [
		{type: 'message_start', message: {...message, content: [], stop_reason: null}},
		{type: 'content_block_start', index: 0, content_block: {...block, ...empty}},
		{type: 'content_block_delta', index: 0, delta},
		{type: 'content_block_stop', index: 0},
		{type: 'message_delta', delta: {stop_reason: message.stop_reason}, usage: message.usage},
		{type: 'message_stop'},
	];
	response.writeHead(200, {'content-type': 'text/event-stream'});
	response.end(events.map(event => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}

function send(response, status, value) {
	response.writeHead(status, {'content-type': 'application/json'}).end(JSON.stringify(value));
}
