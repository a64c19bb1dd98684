// A transcript with the shares of real ones: a few per cent conversation, a fifth tool text, and the rest copies and bookkeeping.
import fs from 'node:fs';
import path from 'node:path';

const tools = ['Bash', 'Bash', 'Bash', 'Read', 'Read', 'Edit', 'Edit', 'Grep'];

export class Transcript {
	bytes = 0;
	#lines = [];
	#leaf = null;

	/** `session` has `id`, `cwd`, `branch`, `isHeadless` and a `time` that advances. A subagent's run has an `agentId`. */
	constructor(text, claudeDir, session, agentId) {
		const base = path.join(claudeDir, 'projects', session.cwd.replaceAll(/[^a-z\d]/gi, '-'), session.id);
		this.path = agentId ? path.join(base, 'subagents', `agent-${agentId}.jsonl`) : `${base}.jsonl`;
		Object.assign(this, {text, random: text.random, session, agentId});
	}

	fact(type, fields) {
		this.#lines.push(JSON.stringify({type, ...fields, sessionId: this.session.id}));
	}

	prompt(content, fields) {
		this.#message({type: 'user', message: {role: 'user', content}, ...fields});
	}

	reply(text) {
		this.#response([{type: 'text', text}]);
	}

	attachment(type, length) {
		this.#message({attachment: {type, content: this.text.filler('code', length)}, type: 'attachment'});
	}

	calls(count) {
		for (let index = 0; index < count; index++) {
			this.call();
		}
	}

	call(inInput = '', inOutput = '') {
		const {text, random} = this;
		const id = `toolu_${random.hex(24)}`;
		const name = inInput ? 'Bash' : random.pick(tools);
		const input = this.#inputFor(name, inInput);
		this.#response([
			!random.oneIn(3) && {type: 'thinking', thinking: text.prose(random.size(200, 1, 8000)), signature: text.filler('base64', 900)},
			random.oneIn(3) && {type: 'text', text: text.prose(random.size(100, 0.8, 3000))},
			{type: 'tool_use', id, name, input},
		].filter(Boolean));

		const content = text.code(random.size(500, 1.8, 200_000)) + inOutput;
		const toolUseResult = name === 'Edit'
			? {filePath: input.file_path, originalFile: text.filler('code', random.size(16_000, 1, 900_000))}
			: {stdout: content, stderr: '', interrupted: false};
		this.prompt([{tool_use_id: id, type: 'tool_result', content}], {toolUseResult});
		if (random.oneIn(2)) {
			this.attachment('hook_success', random.size(1500, 1, 40_000));
		}
	}

	/** Appends what is new. */
	save() {
		const data = Buffer.from(`${this.#lines.splice(0).join('\n')}\n`);
		this.bytes += data.length;
		fs.mkdirSync(path.dirname(this.path), {recursive: true});
		fs.appendFileSync(this.path, data);
		fs.utimesSync(this.path, new Date(this.session.time), new Date(this.session.time));
	}

	#inputFor(name, extra) {
		const {text, random, session: {cwd}} = this;
		const file_path = `${cwd}/src/${text.word()}/${text.word()}.ts`;
		return {
			Bash: () => ({command: `npm run ${text.words(3)} ${extra}`.trimEnd(), description: text.words(5)}),
			Read: () => ({file_path}),
			Edit: () => ({file_path, old_string: text.code(random.size(300, 1, 20_000)), new_string: text.code(random.size(400, 1, 20_000))}),
			Grep: () => ({pattern: text.word(), path: cwd}),
		}[name]();
	}

	#response(blocks) {
		const {random} = this;
		const id = `msg_${random.hex(24)}`;
		const usage = {
			input_tokens: random.below(50), cache_creation_input_tokens: random.below(4000), cache_read_input_tokens: random.below(150_000), output_tokens: random.below(900), service_tier: 'standard',
		};
		for (const block of blocks) {
			const message = {model: 'claude-sonnet-4-5', id, type: 'message', role: 'assistant', content: [block], stop_reason: null, usage};
			this.#message({message, requestId: `req_${random.hex(24)}`, type: 'assistant'});
		}
	}

	#message(fields) {
		const {session, random, agentId} = this;
		const uuid = random.uuid();
		session.time += 500 + random.below(8000);
		this.#lines.push(JSON.stringify({
			parentUuid: this.#leaf,
			isSidechain: agentId !== undefined,
			agentId,
			...fields,
			uuid,
			timestamp: new Date(session.time).toISOString(),
			userType: 'external',
			entrypoint: session.isHeadless ? 'sdk-cli' : 'cli',
			cwd: session.cwd,
			sessionId: session.id,
			version: '2.1.358',
			gitBranch: session.branch,
		}));
		this.#leaf = uuid;
	}
}
