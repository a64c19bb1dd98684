#!/usr/bin/env bash
# Runs the Windows tests under Wine, in a copy of the checkout that has Windows' dependencies. Its arguments go to vitest.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
scratch=${TMPDIR:-/tmp}/ccmuster-wine
checkout=$scratch/checkout
for_windows=(--os=win32 --cpu=x64 --ignore-scripts --no-audit --no-fund --loglevel=error --cache "$scratch/npm-cache")

mkdir -p "$checkout"
cd "$checkout"
rm -rf source test docs
cp -r "$root"/{source,test,docs,package.json,tsconfig.json,readme.md} .
if ! cmp -s "$root/package-lock.json" installed-lock.json; then
	cp "$root/package-lock.json" .
	npm ci "${for_windows[@]}"

	# The tests install ccmuster and Claude Code with Windows' npm. Wine has no network, so these installs fill the cache for them.
	claude=@anthropic-ai/claude-code@$(sed -n "s/^const claudeVersion = '\(.*\)';/\1/p" test/helpers/real-claude.js)
	npm install "${for_windows[@]}" --prefix "$scratch/installed" "$claude" "$scratch/$(cd "$root" && npm pack --silent --pack-destination "$scratch")"
	rm -r "$scratch/installed"
	# In a global install, npm 10 fetches SQLite for every system.
	node -p 'Object.entries(require("./node_modules/libsql/package.json").optionalDependencies).map(pair => pair.join("@")).join(" ")' |
		xargs npm cache add --loglevel=error --cache "$scratch/npm-cache"
	cp package-lock.json installed-lock.json
fi

npm_config_registry=$(npm config get registry) npm_config_offline=true npm_config_cache=Z:$scratch/npm-cache \
	bash test/windows/with-wine.sh "$scratch/prefix" node test/windows/run.js "$@"
