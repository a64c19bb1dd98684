// Agent definitions and the instructions that they share.
import {day} from '../../basics/time.js';

/** `file` is relative to the home. */
export type HomeFile = {file: string; content: string; age: number};

const habit = 'Read your memory before you start, and update it with what you learn.';

const definitions: Array<[root: string, fields: Record<string, string>, body: string]> = [
	['.', {name: 'docs-writer', description: 'Writes and edits reference pages and guides', memory: 'user'}, 'Write for someone who is in a hurry. Run every sample.'],
	['work/shop-api', {name: 'code-reviewer', description: 'Reviews a diff before it is merged', tools: 'Read, Grep, Bash, Write, Edit', memory: 'project'}, 'Lead with what would break.'],
	['work/shop-api', {name: 'test-writer', description: 'Adds the tests that a change is missing', memory: 'project'}, 'See each test fail before you make it pass.'],
	['work/shop-api', {name: 'debugger', description: 'Finds the cause of a failure or a slow query', memory: 'local'}, 'Reproduce it first, then change one thing at a time.'],
	['work/storefront', {name: 'a11y-checker', description: 'Checks components against WCAG 2.2 AA', memory: 'project'}, 'Try everything with the keyboard alone.'],
	// Memory hands this one Write and Edit.
	['work/infra', {name: 'security-auditor', description: 'Audits Terraform for exposure, and changes nothing', tools: 'Read, Grep, Glob', memory: 'project'}, 'Rank findings by their reach.'],
	// Claude Code ignores this value of `memory`.
	['work/infra', {name: 'release-planner', description: 'Plans a rollout and its way back', memory: 'true'}, 'Give every step a check and a rollback.'],
];

const instructions = {
	'.claude/CLAUDE.md': '# Preferences\n\n- Small commits, with the reason in the body.\n- Ask before adding a dependency.\n',
	'work/shop-api/CLAUDE.md': '# shop-api\n\nNode, Fastify and Postgres. `npm test` needs `docker compose up db`.\n\nMoney is always integer cents.\n',
	'work/shop-api/.claude/rules/sql.md': 'Queries take parameters. Never build SQL from strings.\n',
	'work/shop-api/.gitignore': 'node_modules\n.claude/agent-memory-local\n',
	'work/infra/CLAUDE.md': '# infra\n\nRun `terraform plan` freely. Never apply to production.\n',
};

export const agentFiles: HomeFile[] = [
	...definitions.map(([root, fields, body]) => ({
		file: `${root}/.claude/agents/${fields.name}.md`,
		content: ['---', ...Object.entries(fields).map(([key, value]) => `${key}: ${value}`), '---', '', body, habit, ''].join('\n'),
		age: 40 * day,
	})),
	...Object.entries(instructions).map(([file, content]) => ({file, content, age: 40 * day})),
];
