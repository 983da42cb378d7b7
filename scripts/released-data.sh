#!/usr/bin/env bash
# Plays a team's work with a release's binaries, and keeps all that they stored as a test fixture. Needs GNU tools.
#
#   scripts/released-data.sh BIN_DIR OUT_DIR
set -euo pipefail

bin=$(cd "$1" && pwd)
out=$(mkdir -p "$2" && cd "$2" && pwd)
team=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$team"' EXIT

as() { cd "$team/$1/acme-api" && export HOME=$team/$1; }

person() {
	mkdir -p "$team/$1/acme-api" && as "$1"
	git config --global user.name "$1"
	git config --global user.email "$1@example.com"
}

# The ledger records the server's address, so that is a placeholder, which git's settings lead to the real one.
clone() {
	person "$1"
	git config --global "url.$team/.insteadOf" file:///team/
	git clone -q --template= file:///team/acme-api.git .
}

concept() { printf '%b\n' "$2" | git ctx write "$1" --type concept "${@:3}"; }
change() { sed -i "s/$2/$3/" ".contexo/wiki/concepts/$1.md"; }
hook() { printf '{"cwd":"%s","session_id":"%s","hook_event_name":"%s",%s}' "$PWD" "$2" "$3" "$4" | git ctx capture turn --agent "$1"; }
turn() { hook gemini "$1" AfterAgent "\"prompt\":\"$2\",\"prompt_response\":\"$3\""; }

tool() {
	coproc mcp-ctx
	printf '%s\n' \
		'{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"claude-code","version":"1"}}}' \
		'{"jsonrpc":"2.0","method":"notifications/initialized"}' \
		"{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"tools/call\",\"params\":{\"name\":\"$1\",\"arguments\":$2}}" >&"${COPROC[1]}"
	local answer pid=$COPROC_PID input=${COPROC[1]}
	answer=$(grep -m1 '"id":2' <&"${COPROC[0]}")
	exec {input}>&-
	wait "$pid"
	grep -q "$3" <<<"$answer"
}

play() {
	export PATH=$bin:$PATH GIT_CONFIG_NOSYSTEM=1 TZ=UTC

	# cy works alone, with the remote inside the clone. The team's code starts there too.
	person cy
	git init -q --template= -b main
	mkdir billing
	printf 'package billing\n\nfunc TrialDays() int {\n\treturn 14\n}\n' >billing/trial.go
	git add . && git commit -q -m 'Start the project'
	git init -q --template= --bare -b main "$team/acme-api.git"
	git push -q "$team/acme-api.git" main
	git ctx init --local --no-hooks --no-mcp
	concept solo 'Notes stay in this clone.'
	git ctx push
	change solo 'this clone' 'the embedded remote'
	git ctx push --yes
	concept solo-draft 'Not pushed yet.'

	# ana has wiring for every host, beside settings of her own. Proposals need a branch.
	clone ana
	mkdir .claude && printf '{\n    "model": "opus",\n    "hooks": {}\n}\n' >.claude/settings.json
	git ctx init --remote origin --ref refs/heads/contexo
	git ctx hooks install --tool all
	git ctx mcp install --tool all
	concept trials 'A trial belongs to the subscription.' --tag billing --code billing/trial.go#TrialDays
	concept limits '## Rate\n\n100 requests a minute.\n\n## Burst\n\nTen at once.'
	concept retries '## Count\n\nThree retries.\n\n## Delay\n\nOne second.'
	concept plans 'Two plans.'
	concept obsolete 'Invoices go by fax.'
	concept old-name 'Webhooks are signed.'
	echo 'The payment service.' | git ctx write stripe --type entity
	echo 'Postgres won over Redis.' | git ctx write queue-choice --type analysis
	git ctx push

	# A finished handshake archives its session.
	turn shared 'where does a trial belong?' 'On the subscription.'
	change trials 'the subscription' 'the subscription, not the price'
	tool ctx_push '{}' PUSH_PAUSED
	printf '## Decision\n\nPrices are shared.\n' | git ctx write trials-reasoning --type source
	tool ctx_push '{"distill_done":true,"source_slug":"trials-reasoning"}' 'Pushed 2 page'

	clone ben
	git ctx init --remote origin --ref refs/heads/contexo --no-hooks --no-mcp
	change limits '100 requests' '200 requests'
	change limits 'Ten at once' 'Twenty at once'
	git ctx push --yes

	as ana
	change limits '100 requests' '500 requests'
	git ctx pull || [ $? = 3 ]
	change plans 'Two plans' 'Three plans'
	git ctx push plans --propose --yes
	change retries 'Three retries' 'Five retries'
	git ctx rm obsolete
	git ctx mv old-name new-name
	concept draft 'First thoughts on refunds.'
	concept draft 'Second thoughts on refunds.'
	concept scrapped 'An idea that was never pushed.'
	git ctx rm scrapped
	turn open 'why two invoices?' 'The webhook is retried.'
	turn open 'and refunds?' 'They are idempotent.'
	hook codex waiting UserPromptSubmit '"turn_id":"t1","prompt":"what about taxes?"'
	git ctx search refunds
	git ctx history trials
	git ctx stale

	# The server moves on, under a page that ana has edited.
	as ben
	change retries 'One second' 'Two seconds'
	git ctx push --yes

	# ben's pull receipt is sent in the background.
	timeout 60 sh -c 'until git -C "$0" show-ref | grep -q refs/ctx/seen/; do sleep 1; done' "$team/acme-api.git"
}

# Text goes where a diff shows it. Folders, objects, indexes and databases go into a tar, with their times.
keep() {
	cd "$team"
	local kept=(acme-api.git ana/acme-api cy/acme-api) name
	if grep -rlF -e "$team" -e "$bin" "${kept[@]}"; then
		echo 'These files name a folder of this machine.' >&2
		exit 1
	fi
	echo 'Written by scripts/released-data.sh. A header is PATH MODE, then "noeol" if the file ends without a newline.' >"$out/text.txtar"
	find "${kept[@]}" | LC_ALL=C sort | while read -r name; do
		if [[ -d $name || $name == */objects/* ]] || { [[ -s $name ]] && ! grep -qI '' "$name"; }; then
			echo "$name"
		elif [[ -n $(tail -c1 "$name") ]]; then
			printf -- '-- %s noeol --\n%s\n' "$(stat -c '%n %a' "$name")" "$(cat "$name")" >>"$out/text.txtar"
		else
			stat -c '-- %n %a --' "$name" | cat - "$name" >>"$out/text.txtar"
		fi
	done | tar -c --no-recursion --hard-dereference --owner=0 --group=0 --numeric-owner -T - | gzip -9n >"$out/binary.tar.gz"
}

(play) >&2
keep
