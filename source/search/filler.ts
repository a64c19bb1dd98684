// Stop words: those in a query such as "when did we talk about caching" that say nothing about what is sought.
const filler = new Set(`
	a an the this that these those some any all each every both such other own several
	i me my we us our you your he his she her it its they them their there here
	am is are was were be been being do does did done have has had having can could will would shall should may might must
	i'm i've i'd it's that's what's let's don't doesn't didn't isn't wasn't aren't can't won't
	thats whats dont doesnt didnt isnt wasnt arent cant wont
	what which who whom whose when where why how whether
	and or but if so as than then because while though rather instead plus
	of to in on at by for from with about into onto over after before up out
	again also just very really too still ever please
	one thing things something somewhere stuff asked told said talked discussed remember know knows
	session sessions conversation yesterday ago earlier recently
`.trim().split(/\s+/));

export function isFiller(folded: string): boolean {
	return filler.has(folded);
}

// Words that count in ranking, but fit nearly any subject: a note that only shares `use` with "which port does postgres use" is no answer.
const vague = new Set(`
	use uses used using make makes made making get gets got getting go goes went going put take takes took give gives gave
	work works worked working need needs needed want wants wanted try tried trying like look looked looking see saw seem seems
	think thought happen happens happened way ways new good right more most much many not no only now first last time
`.trim().split(/\s+/));

export function isVague(folded: string): boolean {
	return vague.has(folded);
}
