// Each scene becomes the picture of its name. One that shoots several frames is animated.
const size = {columns: 124, rows: 30};

async function opening(studio) {
	await studio.see(/Doctor \d/, 'ctrl+r', 'Needs you', 'I will publish the redirects');
}

export const scenes = {
	'needs-you': {
		columns: 136,
		rows: 32,
		description: 'The sessions that need you, each with its command or question, and the diff of an edit that waits for permission',
		async play(studio) {
			await opening(studio);
			await studio.press('Down');
			await studio.see('db.stock.take');
			await studio.shoot();
		},
	},
	tour: {
		...size,
		description: 'Finding a session despite a typo, reading it, asking which agent knows about webhook retries, and seeing what it learned',
		async play(studio) {
			await opening(studio);
			await studio.shoot(2);
			await studio.typeSlowly('webhok retry');
			await studio.see('near match');
			await studio.shoot(3.1);
			await studio.press('Down');
			await studio.shoot(1.2, '↓');
			await studio.press('Up');
			await studio.shoot(0.8, '↑');
			await studio.press('C-o');
			await studio.see('esc back');
			await studio.shoot(1.8, 'ctrl+o');
			await studio.press('g');
			await studio.see('Why orders ship twice');
			await studio.shoot(2.2, 'g');
			await studio.press('Escape');
			await studio.see('Doctor');
			await studio.press('C-u', 'Tab');
			await studio.see('a11y-checker');
			await studio.shoot(2, 'tab');
			await studio.typeSlowly('retries');
			await studio.see('1 exact', 'stops reading here');
			await studio.shoot(3);
			await studio.press('C-u', 'Tab');
			await studio.see('edited MEMORY.md');
			await studio.shoot(3, 'tab');
		},
	},
	picker: {
		...size,
		description: 'A search with a typo, its matching sessions, and a preview of the first',
		async play(studio) {
			await opening(studio);
			await studio.type('webhok retry');
			await studio.see('near match');
			await studio.shoot();
		},
	},
	restore: {
		columns: size.columns,
		rows: 22,
		description: 'The checklist of sessions that a shutdown interrupted',
		async play(studio) {
			await opening(studio);
			await studio.press('C-r');
			await studio.see('selected');
			await studio.shoot();
		},
	},
	reader: {
		...size,
		description: 'A transcript in the reader, with an edit expanded to its diff',
		async play(studio) {
			await opening(studio);
			await studio.type('dedupe');
			await studio.see('❯ Payments: webhook dedupe');
			await studio.press('C-o');
			await studio.see('esc back');
			await studio.type('/await claim');
			await studio.press('Enter');
			await studio.see('db.transaction');
			await studio.shoot();
		},
	},
	agents: {
		columns: size.columns,
		rows: 32,
		description: 'Every agent’s memory, and the line at which one stops seeing its own index',
		async play(studio) {
			await opening(studio);
			await studio.press('Tab');
			await studio.see('a11y-checker');
			await studio.press('Down');
			await studio.see('stops reading here');
			await studio.shoot();
		},
	},
};
