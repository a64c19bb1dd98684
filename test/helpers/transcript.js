// Writes transcripts in the shape that Claude Code does, for cases that the recordings lack.
import {randomUUID} from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {projectFolderName} from '../../source/claude/paths.js';

export class Transcript {
	records = [];
	/** The uuid that the next message takes as its parent. Set it to rewind. */
	leaf = null;
	#written = 0;

	/** Other options, such as `entrypoint` or `gitBranch`, go into every message. */
	constructor(home, {id = randomUUID(), cwd = home.at('work/app'), time = Date.now() - 3_600_000, file, ...envelope} = {}) {
		Object.assign(this, {
			home, id, cwd, time, envelope,
		});
		this.path = file ?? path.join(home.claudeDir, 'projects', projectFolderName(cwd), `${id}.jsonl`);
	}

	record(record) {
		this.records.push(record);
		return this;
	}

	message(fields) {
		const uuid = fields.uuid ?? randomUUID();
		this.time += 1000;
		this.record({
			parentUuid: this.leaf,
			isSidechain: false,
			uuid,
			timestamp: new Date(this.time).toISOString(),
			entrypoint: 'cli',
			cwd: this.cwd,
			sessionId: this.id,
			version: '2.1.358',
			gitBranch: 'main',
			...this.envelope,
			...fields,
		});
		this.leaf = uuid;
		return this;
	}

	prompt(content, fields) {
		return this.message({type: 'user', message: {role: 'user', content}, ...fields});
	}

	/** Takes text, or one content block. */
	reply(block, fields) {
		const content = [typeof block === 'string' ? {type: 'text', text: block} : block];
		const message = {
			id: `msg_${randomUUID()}`, role: 'assistant', model: 'claude-opus-5-6', content, usage: {input_tokens: 100, output_tokens: 10},
		};
		return this.message({type: 'assistant', message, ...fields});
	}

	/** A call and its result. */
	tool(name, input, output, {isError = false, toolUseResult, id = `toolu_${randomUUID()}`} = {}) {
		return this
			.reply({
				type: 'tool_use', id, name, input,
			})
			.prompt([{
				type: 'tool_result', tool_use_id: id, content: output, is_error: isError,
			}], {toolUseResult});
	}

	name(customTitle) {
		return this.record({type: 'custom-title', customTitle, sessionId: this.id});
	}

	title(aiTitle) {
		return this.record({type: 'ai-title', aiTitle, sessionId: this.id});
	}

	/** Ends the way every orderly exit does. */
	leave(totalCostUSD = 0.25) {
		return this.record({type: 'cost-state', sessionId: this.id, totalCostUSD});
	}

	/** A subagent run of this session, still to be filled and saved. */
	run(agentType, {agentId = randomUUID().slice(0, 8), ...meta} = {}) {
		const file = path.join(this.path.replace(/\.jsonl$/, ''), 'subagents', `agent-${agentId}`);
		this.home.write(`${file}.meta.json`, JSON.stringify({agentType, ...meta}));
		return new Transcript(this.home, {
			id: this.id, cwd: this.cwd, time: this.time, file: `${file}.jsonl`, isSidechain: true, agentId,
		});
	}

	/** Adds a line to history.jsonl, at the time of the last message unless told. */
	typed(display, timestamp = this.time) {
		const row = {
			display, pastedContents: {}, timestamp, project: this.cwd, sessionId: this.id,
		};
		this.home.write('.claude/history.jsonl', `${JSON.stringify(row)}\n`, {flag: 'a'});
		return this;
	}

	/** Appends what is new, and makes the working directory if it is in the home. */
	save() {
		if (this.cwd.startsWith(this.home.path)) {
			fs.mkdirSync(this.cwd, {recursive: true});
		}

		this.home.write(this.path, this.records.slice(this.#written).map(record => `${JSON.stringify(record)}\n`).join(''), {flag: 'a'});
		this.#written = this.records.length;
		return this;
	}
}
