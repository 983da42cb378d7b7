#!/bin/sh
# Runs the real Claude Code, Codex and Gemini CLI against the wiring that
# `git ctx init` writes: logged out, with an empty HOME, and with no network but
# loopback. Needs Linux, npm, unshare and ip, and bin/ built.
#
# HOSTS_DIR is where the programs are installed (about 1 GB); it is reused.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
hosts=${HOSTS_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/git-ctx-hosts}

if [ ! -x "$hosts/node_modules/.bin/claude" ]; then
	npm install --prefix "$hosts" --no-audit --no-fund \
		@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0
fi

as_root=
[ "$(id -u)" = 0 ] || as_root=--map-root-user
exec unshare --net $as_root sh -c 'ip link set lo up && exec node "$@"' sh \
	"$here/check.mjs" "$here/../../bin" "$hosts/node_modules/.bin"
