// The lines above the list: views, the query, and the banner.
import {baseName} from '../../claude/paths.js';
import {formatCount, plural} from '../../render/format.js';
import {lineWidth, spread, truncate} from '../../render/layout.js';
import {matchesText} from '../../render/matches.js';
import {progressLine} from '../../render/progress.js';
import {dotted, line, span, styles, type Line} from '../../render/text.js';
import {views, type View} from '../../engine/protocol.js';
import {visiblePart} from '../field.js';
import {keyFor} from '../keys.js';
import {currentList, isAnswered, type State} from '../state.js';

const titles: Record<View, string> = {sessions: 'Sessions', agents: 'Agents', doctor: 'Doctor'};

const placeholders: Record<View, string> = {
	sessions: 'Type any words that you remember',
	agents: 'Who knows about…',
	doctor: 'Filter the findings',
};

export function tabsLine(state: State): Line {
	const {view, fleet, counts, progress, isDemo, isProjectOnly, project, marked, size} = state;
	const numbers = {sessions: fleet?.sessions, agents: counts?.agents, doctor: counts?.findings};
	const tabs = views.flatMap(name => {
		const count = numbers[name];
		const isAlarming = name === 'doctor' && counts?.hasErrors;
		return line(
			span(titles[name], name === view ? {...styles.selected, underline: true} : undefined),
			count !== undefined && span(` ${formatCount(count)}`, isAlarming ? styles.bad : styles.faint),
			name !== 'doctor' && '   ',
		);
	});
	const status = dotted(
		marked.length > 0 && span(`${marked.length} marked`, styles.good),
		isProjectOnly && span(`${baseName(project)} only`, styles.accent),
		progress && progressLine(progress),
		isDemo && span('demo', styles.faint),
	);
	return spread(tabs, truncate(status, size.columns - 4 - lineWidth(tabs)), size.columns - 2);
}

/** `column` is the cursor's, from the margin. */
export function queryPart(state: State): {line: Line; column: number} {
	const {field, listing} = currentList(state);
	const width = state.size.columns - 2;
	const outcome = listing && isAnswered(state) ? span(matchesText(listing), listing.near ? styles.warning : styles.faint) : span('…', styles.faint);
	const right = truncate(field.text.trim() === '' ? [] : [outcome], Math.max(Math.floor(width / 2), width - 5 - lineWidth(line(field.text))));
	const part = visiblePart(field, width - 4 - lineWidth(right));
	const typed = field.text === '' ? span(placeholders[state.view], styles.faint) : span(part.text);
	return {line: spread(line(span('❯ ', styles.selected), typed), right, width), column: part.column + 2};
}

export function bannerLine(state: State): Line | undefined {
	const {failure, fleet, view, size} = state;
	const {listing} = currentList(state);
	const width = size.columns - 2;
	if (failure && listing?.rows.length) {
		return truncate(line(span(`✗ ${failure.message}`, styles.bad), ' ', failure.hint), width);
	}

	if (listing?.hints[0] !== undefined) {
		return truncate(line(span(listing.hints[0], styles.faint)), width);
	}

	if (view !== 'sessions' || !fleet?.interrupted) {
		return undefined;
	}

	const subject = `◆ ${plural(fleet.interrupted, 'session was', 'sessions were')}`;
	const offer = line(span(keyFor('restore'), styles.key), ` restores ${fleet.interrupted === 1 ? 'it' : 'them'}`);
	const forms = [fleet.areAllShutDown ? 'open when this machine or its terminal went down' : 'interrupted', 'interrupted']
		.map(ending => dotted(span(`${subject} ${ending}`, styles.warning), offer));
	return truncate(forms.find(form => lineWidth(form) <= width) ?? forms[1]!, width);
}
