// Headless runs that went wrong on recent nights, one in each way. The one that met an API error is among infra's sessions.
import {day, hour} from '../../basics/time.js';
import {bash, claude, denied, you, type Script} from '../script.js';

export const overnightRuns: Script[] = [
	{
		key: 'translations',
		directory: 'storefront',
		name: 'translate-new-strings',
		kind: 'headless',
		age: 7 * hour,
		steps: [
			you('Translate the strings that were added this week into German and French'),
			bash('npm run strings:missing', 'de  42\nfr  42'),
			{type: 'error', error: 'rate_limit', text: 'You\'ve hit your weekly limit · resets Monday 9am'},
		],
	},
	{
		key: 'dead-links',
		directory: 'docs-site',
		name: 'mend-dead-links',
		kind: 'headless',
		age: (2 * day) + (7 * hour),
		steps: [
			you('Find the dead links and mend them'),
			bash('npm run links', '31 dead links on 12 pages'),
			{type: 'attachment', attachment: {type: 'max_turns_reached', maxTurns: 1}},
		],
	},
	{
		key: 'type-coverage',
		directory: 'storefront',
		name: 'remove-any-types',
		kind: 'headless',
		age: (5 * day) + (8 * hour),
		steps: [
			you('Replace every `any` with a real type'),
			{type: 'attachment', attachment: {type: 'budget_usd', used: 0, total: 0.15}},
			bash('npx type-coverage', '212 uses of any'),
			bash('npx tsc --noEmit'),
		],
	},
	{
		key: 'certificates',
		directory: 'infra',
		name: 'renew-certificates',
		kind: 'headless',
		age: 8 * hour,
		steps: [
			you('Renew the certificates that run out this month'),
			denied('certbot renew --cert-name status.example.com'),
			denied('systemctl reload nginx'),
			claude('One certificate runs out in nine days. I was not allowed to renew it.'),
		],
	},
];
