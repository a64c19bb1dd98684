// Words that developers use for the same thing, a group to a line. They come from general knowledge of the trade.
// A word may stand in several groups. Write each in its base form, with a hyphen between the words of a phrase.
// Leave out a word that mostly means something else, since it would match every session: `run` for a job, or `go` for golang.
export const synonymGroups = `
	slow sluggish latency performance perf delay lag
	fast quick speed speed-up performance optimize
	hang freeze stuck deadlock unresponsive stall
	timeout time-out deadline
	crash panic segfault blow-up
	bug defect issue problem regression
	error failure exception
	fail broken break
	flaky intermittent nondeterministic unreliable
	fix repair resolve mend patch
	debug investigate diagnose troubleshoot track-down
	wrong incorrect inaccurate mistaken
	invalid malformed corrupt
	missing absent lost
	unknown unrecognized unsupported unexpected
	empty blank
	null nil undefined
	stale outdated obsolete out-of-date deprecated
	old legacy previous
	unused dead-code unnecessary needless redundant
	duplicate redundant dedupe deduplicate copy-paste
	duplicate repeat twice
	identical same equal
	conflict clash collision
	race concurrent concurrency thread-safe parallel simultaneous
	lock mutex semaphore
	async asynchronous background detached
	delete remove drop erase get-rid
	clean-up cleanup tidy prune purge
	overwrite clobber wipe
	create generate scaffold
	change modify edit alter
	rename naming
	replace swap substitute
	refactor restructure rework reorganize
	simplify streamline slim
	merge combine unify consolidate
	split chunk divide break-up separate
	move relocate migrate
	copy clone
	upgrade update bump
	revert rollback roll-back undo rewind
	restore recover
	resume continue
	start launch startup boot
	stop kill terminate abort cancel
	exit quit shutdown close
	end finish complete
	restart reboot reload
	retry backoff
	enable turn-on activate opt-in
	disable turn-off deactivate opt-out
	allow permit
	block prevent forbid reject deny refuse
	skip ignore bypass omit exclude
	silence suppress swallow mute
	hide hidden invisible conceal
	show display print visible
	save store persist record
	keep preserve retain
	fetch download pull retrieve
	upload push
	load read
	find search lookup locate
	detect discover recognize identify
	check verify validate confirm
	review audit critique inspect
	feedback comment suggestion
	compare diff difference parity
	count calculate compute
	measure benchmark profile instrument
	parse decode deserialize unmarshal
	serialize encode marshal stringify
	convert transform translate
	truncate shorten trim cut-off
	sort order rank
	compress zip gzip
	encrypt cipher crypto
	hash checksum digest sha
	redact scrub mask sanitize
	secret credential password api-key
	auth authentication login sign-in log-in
	logout sign-out log-out
	permission authorization privilege consent
	vulnerability security exploit cve
	certificate cert tls ssl
	config configuration setting preference
	option flag argument switch
	parameter argument param arg
	env environment
	variable var
	constant const hardcode hard-code
	function method func
	helper utility util
	field property attribute
	array list slice
	map dictionary dict hashmap
	boolean bool
	integer int
	regex regexp regular-expression pattern
	unicode utf-8 utf8 multibyte non-ascii
	newline line-ending crlf carriage-return
	id identifier uuid
	timestamp datetime date
	limit cap maximum max quota
	minimum min
	throttle rate-limit debounce
	big large huge oversized
	small tiny
	first initial
	last latest newest
	multiple several multi
	automatic auto automate
	temporary temp tmp
	directory folder dir
	path location filename
	cwd working-directory
	repository repo codebase
	pr pull-request merge-request
	main master trunk default-branch
	remote origin upstream
	dirty uncommitted unstaged
	author committer
	ticket issue
	changelog release-notes
	release publish ship
	deploy deployment rollout
	production prod
	development dev
	build compile
	binary executable
	install setup set-up onboarding
	dependency package library dep lib
	plugin extension addon
	ci pipeline github-actions workflow
	lint linter eslint static-analysis
	format formatter prettier
	test spec coverage
	e2e end-to-end
	mock stub fake dummy
	assert assertion expect
	documentation docs doc document readme
	example sample demo
	plan design proposal
	idea brainstorm
	approach strategy
	summary summarize overview recap
	explain describe clarify understand
	confusing unclear misleading ambiguous
	friendly nice readable
	message wording
	warning warn notice
	notification notify alert
	ask prompt question
	log logging logger trace
	telemetry analytics metrics tracking
	monitoring observability
	terminal console tty
	cli command-line
	command subcommand cmd
	shell bash zsh
	completion autocomplete
	shortcut hotkey keybinding
	process subprocess child-process
	daemon service
	cron schedule periodic
	queue worker job
	hook callback handler listener
	cache memoize
	memory ram heap oom
	disk storage filesystem
	database db sql
	postgres postgresql psql
	schema migration
	endpoint api route
	url link uri
	server backend
	frontend client
	network connection offline
	websocket socket
	email mail smtp
	container docker
	kubernetes k8s
	javascript js
	typescript ts
	python py
	macos mac osx darwin
	linux unix
	brew homebrew
	ui user-interface gui tui
	style css styling
	theme dark-mode
	modal dialog popup
	dropdown menu
	image picture photo screenshot
	chart graph plot diagram
	pagination paging
	accessibility a11y screen-reader
	internationalization i18n localization translation
	payment billing invoice
	price cost
	customer client
	colleague coworker teammate
	llm model ai
`;
