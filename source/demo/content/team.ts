// A lead and its two teammates, each with a transcript of its own.
import {hour, minute} from '../../basics/time.js';
import {ownTeamName} from '../../claude/state/teams.js';
import {idFor} from '../ids.js';
import {bash, claude, message, you, type Script, type Step} from '../script.js';

const lead = 'bundle-team';
const directory = 'storefront';
const age = 20 * hour;

const teammates = [
	{
		name: 'icons',
		brief: 'Bundle only the icons that we use',
		work: bash('npx source-map-explorer dist/vendor.js', 'icon-set  310 KB'),
		report: 'We use 28 of 1,400 icons. Importing them one by one saves 290 KB.',
		status: 'completed',
	},
	{
		name: 'dates',
		brief: 'Replace the date library with Intl',
		work: bash('git grep -l date-kit', 'src/orders/History.tsx\nsrc/delivery/Slots.tsx'),
		report: 'One of two files is done. Delivery slots need time zones, so that one will take longer.',
		status: 'in_progress',
	},
];

function spawn(name: string, prompt: string): Step {
	const details = {status: 'teammate_spawned', name, team_name: ownTeamName(idFor(lead))};
	return {type: 'tool', name: 'Agent', input: {name, description: prompt, prompt}, output: 'Spawned successfully.', details};
}

export const teamSessions: Script[] = [
	{
		key: lead,
		directory,
		branch: 'perf/bundle',
		title: 'Halve the JavaScript bundle',
		age,
		tasks: teammates.map(({name, brief, status}) => ({subject: brief, status, owner: name})),
		steps: [
			you('Start a team to halve the JavaScript bundle.'),
			...teammates.map(({name, brief}) => spawn(name, brief)),
			...teammates.map(({name, report}) => message(name, report)),
			claude('The bundle is 290 KB smaller. The date library is half replaced.'),
		],
	},
	...teammates.map(({name, brief, work, report}): Script => ({
		key: `${lead}-${name}`,
		directory,
		branch: 'perf/bundle',
		teammate: {name, lead},
		age: age + minute,
		steps: [
			message('team-lead', brief),
			work,
			{type: 'tool', name: 'SendMessage', input: {to: 'team-lead', message: report}, output: 'Sent.'},
			claude('I have reported to the lead.'),
		],
	})),
];
