// Started by run.sh, which cuts the network off first.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";

const [bin, hostsBin] = process.argv.slice(2).map((dir) => path.resolve(dir));
const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "ctx-hosts-")));
process.on("exit", () => fs.rmSync(top, { recursive: true, force: true }));
const [home, repo, taps] = ["home", "shop", "taps"].map((name) => path.join(top, name));
const env = { HOME: home, PATH: [taps, hostsBin, process.env.PATH].join(":"), GIT_CONFIG_NOSYSTEM: "1" };

function write(file, text, mode) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, { mode });
}

function run(command, { input = "", extraEnv = {} } = {}) {
  const result = spawnSync("sh", ["-c", `${command} 2>&1`], { cwd: repo, env: { ...env, ...extraEnv }, input, encoding: "utf8", timeout: 180_000 });
  assert.equal(result.status, 0, `${command}: ${result.stdout}`);
  return result.stdout;
}

// A tap copies what one of our binaries prints, to show that a host reached it.
function tap(program) {
  const log = path.join(top, `${program}.log`);
  write(path.join(taps, program), `#!/bin/bash\nset -o pipefail\n"${bin}/${program}" "$@" | tee -a "${log}"\n`, 0o755);
  return () => {
    const printed = fs.existsSync(log) ? fs.readFileSync(log, "utf8") : "";
    fs.rmSync(log, { force: true });
    return printed;
  };
}

function check(what, text, pattern) {
  assert.match(text, pattern, `${what}: got ${text}`);
  console.log(`  ok  ${what}`);
}

const served = tap("mcp-ctx");
const printed = tap("git-ctx");
write(path.join(home, ".gitconfig"), "[user]\nname = dev\nemail = dev@example.com\n");
write(path.join(repo, "README.md"), "# shop\n");
run("git init -q . && git add . && git commit -qm start && git ctx init --local");
run("git ctx write trial-length --type concept", { input: "A trial lasts fourteen days.\n" });

function claude() {
  write(path.join(home, ".claude/settings.json"), JSON.stringify({ enabledMcpjsonServers: ["ctx"] }));
  const extraEnv = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
  for (const [era, negotiation] of [["current", {}], ["legacy", { MCP_PROTOCOL_NEGOTIATION: "legacy" }]]) {
    check(`connects (${era} protocol)`, run("claude mcp list", { extraEnv: { ...extraEnv, ...negotiation } }), /ctx: .*Connected/);
    check("lists our tools", served(), /"ctx_push"/);
  }
  printed();
  const debugLog = path.join(top, "claude-debug.log");
  run(`claude --init-only --debug-file ${debugLog}`, { extraEnv });
  check("its SessionStart hook reaches recall", printed(), /"hookEventName":"SessionStart".*trial-length/);
  check("accepts the hook's answer", fs.readFileSync(debugLog, "utf8"), /provided additionalContext/);
}

async function codex() {
  const config = `check_for_update_on_startup = false
model_provider = "none"
[model_providers.none]
name = "none"
base_url = "http://127.0.0.1:9/v1"
[analytics]
enabled = false
[features]
plugins = false
apps = false
[projects."${repo}"]
trust_level = "trusted"
`;
  write(path.join(home, ".codex/config.toml"), config);
  check("reads the project's server entry", run("codex mcp list"), /ctx +mcp-ctx.*SSH_AUTH_SOCK/);

  // Its status probe starts only the servers of the user's file, and in ~/.codex.
  write(path.join(home, ".codex/config.toml"), `${config}${fs.readFileSync(path.join(repo, ".codex/config.toml"))}cwd = "${repo}"\n`);
  const server = spawn("codex", ["app-server"], { cwd: repo, env, stdio: ["pipe", "pipe", "ignore"], timeout: 180_000 });
  const answers = readline.createInterface(server.stdout)[Symbol.asyncIterator]();
  const send = (message) => server.stdin.write(JSON.stringify(message) + "\n");
  async function ask(method, params) {
    send({ id: method, method, params });
    for (let line; !(line = await answers.next()).done; ) {
      const answer = JSON.parse(line.value);
      if (answer.id === method) return answer.result ?? assert.fail(line.value);
    }
    assert.fail(`no answer to ${method}`);
  }
  try {
    await ask("initialize", { clientInfo: { name: "check", version: "1" } });
    send({ method: "initialized" });
    const [{ hooks, warnings, errors }] = (await ask("hooks/list", { cwds: [repo] })).data;
    assert.deepEqual([...warnings, ...errors], []);
    check("parses our four hooks", hooks.map((hook) => hook.eventName).sort().join(" "), /^postToolUse sessionStart stop userPromptSubmit$/);
    check("connects and lists our tools", JSON.stringify(await ask("mcpServerStatus/list", {})), /"ctx_push"/);
    check("reads a page", JSON.stringify(await ask("mcpServer/resource/read", { server: "ctx", uri: "ctx://wiki/trial-length" })), /fourteen days/);
  } finally {
    server.stdin.end();
  }
}

function gemini() {
  write(path.join(home, ".gemini/trustedFolders.json"), JSON.stringify({ [repo]: "TRUST_FOLDER" }));
  write(path.join(home, ".gemini/settings.json"), JSON.stringify({
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  }));
  served();
  const listing = run("gemini mcp list");
  check("connects", listing, /ctx: .* Connected/);
  check("is sent our instructions", served(), /team memory/);
  assert.doesNotMatch(listing, /invalid|error/i);
  console.log("  ok  loads the settings, hooks included, without complaint");
}

for (const host of [claude, codex, gemini]) {
  console.log(`${host.name}: ${run(`${host.name} --version`).trim().split("\n").pop()}`);
  await host();
}
