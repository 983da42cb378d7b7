// The daily loop, driven by the official TypeScript client in both protocol eras.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const bin = resolve(process.env.CTX_TEST_BIN ?? fileURLToPath(new URL("../../bin", import.meta.url)));

const eras = {
  "2025-11-25": {},
  "2026-07-28": { versionNegotiation: { mode: "auto" } },
};

function teammate(dir, name) {
  const home = join(dir, name);
  const cwd = join(home, "acme-api");
  const env = { PATH: bin + delimiter + process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(home, ".gitconfig"), `[user]\nname = ${name}\nemail = ${name}@example.com\n`);
  const git = (args, input) => execFileSync("git", args, { cwd, env, input, encoding: "utf8", stdio: "pipe" });
  return { cwd, env, git };
}

async function connect({ cwd, env }, era, clients) {
  const client = new Client({ name: "typescript-client", version: "1" }, eras[era]);
  clients.push(client);
  await client.connect(new StdioClientTransport({ command: join(bin, "mcp-ctx"), cwd, env }));
  assert.equal(client.getNegotiatedProtocolVersion(), era);
  return client;
}

async function call(client, name, args = {}) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, result.content[0].text);
  return result.content[0].text;
}

async function read(client, uri) {
  return (await client.readResource({ uri })).contents[0].text;
}

for (const era of Object.keys(eras)) {
  test(`write, pause, push, pull and read over ${era}`, async (t) => {
    const dir = mkdtempSync(join(tmpdir(), "ctx-ts-"));
    const clients = [];
    t.after(async () => {
      await Promise.all(clients.map((client) => client.close()));
      rmSync(dir, { recursive: true, force: true, maxRetries: 20 });
    });
    const remote = join(dir, "acme-api.git");
    const [ana, ben] = [teammate(dir, "ana"), teammate(dir, "ben")];
    ana.git(["init", "--bare", remote]);
    for (const person of [ana, ben]) {
      person.git(["clone", remote, "."]);
      person.git(["ctx", "init", "--remote", "origin"]);
    }
    const hook = (payload) =>
      ana.git(["ctx", "capture", "turn", "--agent", "codex"], JSON.stringify({ session_id: "s1", turn_id: "t1", cwd: ana.cwd, ...payload }));
    hook({ hook_event_name: "UserPromptSubmit", prompt: "Where does a trial belong?" });
    hook({ hook_event_name: "Stop", last_assistant_message: "On the subscription, since prices are shared." });

    const writer = await connect(ana, era, clients);
    assert.match(writer.getInstructions(), /ctx_pull/);
    const names = (await writer.listTools()).tools.map((tool) => tool.name);
    for (const name of ["ctx_write_page", "ctx_push", "ctx_pull", "ctx_status", "ctx_read", "ctx_capture_session"]) {
      assert.ok(names.includes(name), `${name} is not among ${names}`);
    }
    const refused = await writer.callTool({ name: "ctx_write_page", arguments: { slug: "../x", type: "concept", body: "x" } });
    assert.ok(refused.isError);
    assert.match(refused.content[0].text, /page: invalid slug/);

    const page = { slug: "trials", type: "concept", tags: ["billing"], body: "A trial belongs to the subscription.\n" };
    assert.match(await call(writer, "ctx_write_page", page), /^Wrote wiki\/concepts\/trials\.md/);
    const pause = await call(writer, "ctx_push");
    assert.match(pause, /<PUSH_PAUSED reason=distill_required>/);
    assert.match(pause, /Where does a trial belong\?/);
    const reasoning = { slug: "trials-reasoning", type: "source", body: "## Rejected alternatives\n\n- A trial on the price.\n" };
    await call(writer, "ctx_write_page", reasoning);
    assert.match(await call(writer, "ctx_push", { distill_done: true, source_slug: reasoning.slug }), /Pushed 2 page\(s\); HEAD=[0-9a-f]{8}/);

    const reader = await connect(ben, era, clients);
    assert.match(await call(reader, "ctx_pull"), /Pulled 2 page\(s\)/);
    assert.match(await call(reader, "ctx_status"), /Local pages: 2/);
    const text = await call(reader, "ctx_read", { slug: "trials" });
    assert.match(text, /^> \*\*Shared knowledge page\*\* — author: ana/);
    assert.match(text, /trials-reasoning/);
    assert.ok((await reader.listResources()).resources.some((resource) => resource.uri === "ctx://index"));
    assert.match(await read(reader, "ctx://index"), /trials/);
    assert.match(await read(reader, "ctx://tags"), /billing/);
    assert.match(await read(reader, "ctx://wiki/trials"), /belongs to the subscription/);
    assert.match(await read(reader, "ctx://raw/trials-reasoning"), /A trial on the price/);
  });
}
