import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {day, hour, second} from '../../../source/basics/time.js';
import {evidenceStart, findInterruptions} from '../../../source/fleet/restore/interruption-rule.js';

const bootedAt = Date.parse('2026-06-01T09:00:00Z');
const now = bootedAt + (2 * hour);
const down = bootedAt - hour;
const usualClock = {now, bootedAt};
const recently = now - 60_000;

const ended = (id, modifiedAt, facts) => ({
	id, modifiedAt, lastActiveAt: modifiedAt - 60_000, version: '2.1.358', exitedCleanly: true, isLastLaunchHeadless: false, ...facts,
});
const exited = (id, at, text = '/exit', lead = 100) => ended(id, at, {lastInput: {text, timestamp: at - lead}});
const burst = (count, at) => Array.from({length: count}, (_, index) => ended(`s${at}-${index}`, at + index));

function verdict(sessions, clock = usualClock, shutdownTimes = undefined) {
	const {interruptions} = findInterruptions(sessions, clock, shutdownTimes);
	return Object.fromEntries([...interruptions].map(([id, {reason, isCertain}]) => [id, isCertain ? reason : `${reason}?`]));
}

describe('what is skipped', () => {
	test('a live session, and one whose last run was headless', () => {
		expect(verdict([
			ended('live', recently, {isLive: true, exitedCleanly: false}),
			ended('headless', recently + 1, {isLastLaunchHeadless: true, abandonedAt: recently}),
			ended('alone', recently + 2),
		])).toEqual({});
	});

	test('an ending over 7 days old', () => {
		const clock = {now: bootedAt + (30 * day), bootedAt};
		const killed = (id, age) => ended(id, clock.now - age, {abandonedAt: clock.now - age});
		expect(verdict([killed('old', (7 * day) + 1), killed('young', 7 * day), ...burst(2, clock.now - (8 * day)), ...burst(2, down)], clock)).toEqual({young: 'killed'});
	});

	test('the time that the machine was off does not count', () => {
		const off = bootedAt - (40 * day);
		const killed = (id, at) => ended(id, at, {abandonedAt: at});
		expect(verdict([ended('a', off), ended('b', off - 10), killed('young', off - (7 * day) + (2 * hour)), killed('old', off - (7 * day) + hour)]))
			.toEqual({a: 'shutdown', b: 'shutdown', young: 'killed'});
	});
});

describe('killed', () => {
	test('a dead pid file, even though the transcript ends in cost-state', () => {
		expect(verdict([ended('idle', recently, {abandonedAt: recently - 200})])).toEqual({idle: 'killed'});
	});

	test('not when a later run left in an orderly way', () => {
		expect(verdict([
			ended('later', recently, {abandonedAt: recently - second - 1}),
			ended('typed', recently - hour, {abandonedAt: recently - hour - 500, lastInput: {text: '/exit', timestamp: recently - hour - 100}}),
		])).toEqual({});
	});

	test('no final cost-state, only where that release writes one', () => {
		expect(verdict([
			ended('witness', recently - hour, {isLastLaunchHeadless: true}),
			ended('killed', recently, {exitedCleanly: false}),
			ended('older-release', recently - 5000, {exitedCleanly: false, version: '2.0.1'}),
			ended('no-release', recently - 9000, {exitedCleanly: false, version: undefined}),
		])).toEqual({killed: 'killed'});
	});

	test('not certain while another machine seems to have it open', () => {
		expect(verdict([
			exited('witness', recently - hour),
			ended('there', recently, {exitedCleanly: false, seenElsewhereAt: recently}),
			ended('leftover', down, {exitedCleanly: false, seenElsewhereAt: down}),
		])).toEqual({there: 'killed?', leftover: 'killed'});
	});
});

describe('left on purpose', () => {
	const others = [ended('a', recently), ended('b', recently + 10)];

	test.each(['/exit', 'exit', '/quit', ':q', '/clear', '/branch try', '/resume', '/background'])('%s', text => {
		expect(verdict([...others, exited('left', recently + 20, text)])).toEqual({a: 'shutdown', b: 'shutdown'});
	});

	test('only within 2 s of the mtime, and only by such a command', () => {
		expect(verdict([exited('near', recently, '/exit', 2000), exited('stale', recently + 1, '/exit', 2001), exited('prompt', recently + 2, 'exit early if empty')]))
			.toEqual({stale: 'shutdown', prompt: 'shutdown'});
	});

	test('makes no group with a lone ending', () => {
		expect(verdict([ended('alone', recently), exited('left', recently + 10)])).toEqual({});
	});

	test('a background session that was stopped, unless it ran again', () => {
		expect(verdict([...others, ended('stopped', recently, {stoppedAt: recently, exitedCleanly: false}), ended('again', recently, {stoppedAt: recently - hour})]))
			.toEqual({a: 'shutdown', b: 'shutdown', again: 'shutdown'});
	});
});

describe('shutdown', () => {
	test('gaps of 250 ms chain, and 251 ms do not', () => {
		expect(verdict([ended('apart', recently - 251), ended('a', recently), ended('b', recently + 250), ended('c', recently + 500)]))
			.toEqual({a: 'shutdown', b: 'shutdown', c: 'shutdown'});
	});

	test('since boot only the latest group, whatever ended alone after it', () => {
		expect(verdict([...burst(3, recently - hour), ended('a', recently), ended('b', recently + 5), ended('alone', recently + 9000)])).toEqual({a: 'shutdown', b: 'shutdown'});
	});

	test('the group that closes the previous boot, beside the latest since', () => {
		expect(verdict([ended('a', down), ended('b', down + 5), ended('c', recently), ended('d', recently + 5)]))
			.toEqual({a: 'shutdown', b: 'shutdown', c: 'shutdown', d: 'shutdown'});
	});

	test('no group spans the boot', () => {
		expect(verdict([ended('before', bootedAt - 10), ended('after', bootedAt + 10)])).toEqual({before: 'shutdown?'});
	});

	test('a group in a boot that went on after it is uncertain, and is offered only if we have not looked since', () => {
		const sessions = [ended('a', down - hour), ended('b', down - hour), exited('left', down)];
		expect(verdict(sessions)).toEqual({a: 'shutdown?', b: 'shutdown?'});
		expect(verdict(sessions, undefined, {previousBootEndedAt: down - hour, latestGroupEndedAt: 0})).toEqual({});
	});

	test('any other ending in the last 30 s is uncertain', () => {
		expect(verdict([ended('early', down - 30_001 - 250), ended('edge', down - 30_000), ended('a', down - 9000), ended('b', down - 8990), ended('last', down)]))
			.toEqual({edge: 'shutdown?', a: 'shutdown?', b: 'shutdown?', last: 'shutdown?'});
	});

	test('older groups do not take the place of those that were restored', () => {
		const older = [...burst(2, down - hour), ...burst(2, recently - hour)];
		expect(Object.keys(verdict(older))).toHaveLength(4);
		expect(verdict(older, undefined, {previousBootEndedAt: down, latestGroupEndedAt: recently})).toEqual({});
	});
});

describe('a copied folder', () => {
	test('is no shutdown, on either side of the boot, with a pause in the copy or work since', () => {
		expect(verdict(burst(27, recently))).toEqual({});
		expect(verdict(burst(27, down))).toEqual({});
		expect(verdict([...burst(40, recently - 5000), ...burst(12, recently)])).toEqual({});
		expect(verdict([...burst(12, recently - hour), ...Array.from({length: 30}, (_, index) => exited(`since${index}`, recently + (index * second)))])).toEqual({});
	});

	test('is known, when small, by a headless run with a far later mtime', () => {
		expect(verdict([...burst(3, recently), ended('cron', recently, {isLastLaunchHeadless: true, lastActiveAt: recently - day})])).toEqual({});
	});

	test('dates a killed session by its last message', () => {
		const killed = (id, age) => ended(id, recently, {exitedCleanly: false, lastActiveAt: now - age});
		const clock = {now, bootedAt: now - (30 * day)};
		expect(verdict([...burst(20, recently), killed('old', 20 * day), killed('young', day)], clock)).toEqual({young: 'killed'});
	});

	test('is not a new user’s eight sessions, nor a large fleet with a past', () => {
		expect(Object.keys(verdict(burst(8, recently)))).toHaveLength(8);
		expect(Object.keys(verdict([...burst(15, recently), ...[1, 2, 3, 4].map(hours => exited(`past${hours}`, down - (hours * hour)))]))).toHaveLength(15);
	});
});

describe('with the hook’s word', () => {
	const signalled = (id, at, isHungUp) => ended(id, at, {signal: {at, isHungUp}});

	test('a lone signal is certain, until the session runs again', () => {
		expect(verdict([signalled('alone', recently, false), ended('again', recently - 9000, {signal: {at: recently - hour, isHungUp: false}})])).toEqual({alone: 'shutdown'});
	});

	test('a signal outweighs an exit command that was typed just before it', () => {
		expect(verdict([{...exited('picking', recently, '/resume'), signal: {at: recently, isHungUp: false}}])).toEqual({picking: 'shutdown'});
	});

	test('a closed terminal is certain at the shutdown, and otherwise offered for an hour', () => {
		expect(verdict([signalled('earlier', down - hour, true), signalled('closing', down, true), signalled('old', now - hour - 1, true), signalled('tab', recently, true)]))
			.toEqual({closing: 'shutdown', tab: 'shutdown?'});
	});
});

test('the order of the sessions, and those before evidenceStart, change nothing', () => {
	const session = fc.record({
		slot: fc.integer({min: 0, max: 400}), jitter: fc.integer({min: 0, max: 400}), exitedCleanly: fc.boolean(), isLastLaunchHeadless: fc.boolean(),
	});
	fc.assert(fc.property(fc.array(session, {maxLength: 300, size: 'max'}), rows => {
		const sessions = rows.map(({slot, jitter, ...facts}, index) => ended(`s${index}`, recently - (slot * hour) - jitter, facts));
		const start = evidenceStart(sessions.map(({modifiedAt}) => modifiedAt), {now, bootedAt});
		expect(verdict(sessions.filter(({modifiedAt}) => modifiedAt >= start).reverse())).toEqual(verdict(sessions));
	}));
});
