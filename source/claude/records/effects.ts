// The facts in a record that are not text: what a tool call did, a budget, or the size of a compacted context.
import {
	asNumber, asObject, asText, asTime, type JsonObject,
} from '../../basics/json.js';

export type Effects = {
	/** The call was refused, by a person or by a permission rule. */
	isDenied?: boolean;
	/** The id of the background shell that it started. */
	shell?: string;
	/** A schedule's id, and when it stops firing. Other tools return an `id` too, so this counts only for `CronCreate`. */
	schedule?: {id: string; expiresAt?: number};
	/** The team in which it started a teammate. */
	team?: string;
	commit?: string;
	/** In US dollars. */
	budget?: {total: number; used: number};
	compactedTokens?: number;
};

export function readEffects(record: JsonObject): Effects | undefined {
	if (record.type === 'user') {
		return readCallEffects(record);
	}

	if (record.subtype === 'compact_boundary') {
		return {compactedTokens: asNumber(asObject(record.compactMetadata).postTokens)};
	}

	const {type, total, used} = asObject(record.attachment);
	return type === 'budget_usd' && typeof total === 'number' ? {budget: {total, used: asNumber(used) ?? 0}} : undefined;
}

function readCallEffects(record: JsonObject): Effects {
	const details = asObject(record.toolUseResult);
	const id = asText(details.id);
	const isRejected = asObject(record.permissionDecision).decision === 'reject';
	const hasDenial = asText(record.toolDenialKind) !== undefined && record.toolCallEnded === undefined;
	return {
		isDenied: isRejected || hasDenial,
		shell: asText(details.backgroundTaskId),
		schedule: id === undefined ? undefined : {id, expiresAt: getScheduleExpiry(details, asTime(record.timestamp))},
		team: details.status === 'teammate_spawned' ? asText(details.team_name) : undefined,
		commit: asText(asObject(asObject(details.gitOperation).commit).sha),
	};
}

function getScheduleExpiry({recurring, nextFireAt, maxAgeMs}: JsonObject, createdAt: number | undefined): number | undefined {
	if (recurring === false) {
		return asTime(nextFireAt);
	}

	return createdAt !== undefined && typeof maxAgeMs === 'number' ? createdAt + maxAgeMs : undefined;
}
