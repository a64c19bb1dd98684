import type {Command} from './command.js';

/** The commands by the job that they do, as `ccmuster --help` lists them. One that is not named here is listed under “Other”. */
const namesByJob = {
	Find: ['list', 'search', 'status'],
	Read: ['show', 'changes'],
	Continue: ['resume', 'restore', 'handoff'],
	Organise: ['rename', 'hide', 'unhide', 'delete'],
	'Keep and carry': ['pin', 'unpin', 'keep', 'move', 'pack', 'unpack'],
	'Agent memory': ['agents', 'memory', 'learned'],
	'Set up': ['doctor', 'hooks', 'service', 'mcp', 'completion', 'index'],
};

export function groupByJob(commands: Command[]): Array<[job: string, commands: Command[]]> {
	const groups = Object.entries(namesByJob).map(([job, names]): [string, Command[]] => [
		job,
		names.flatMap(name => commands.filter(command => command.name === name)),
	]);
	const others = commands.filter(command => !groups.some(([, members]) => members.includes(command)));
	return others.length > 0 ? [...groups, ['Other', others]] : groups;
}
