import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { createServer } from "node:http";
import { fill, newKey, Tensided } from "../../service/tensided/web/client.js";

const [url, token] = process.argv.slice(2);
const client = new Tensided(url, { token });

const can = { body: { actor: { character_id: "x" } } };
assert.deepEqual(fill(can, { "/actor/ability": "aim", "/a~1b/~0": false, "/die": undefined }), {
  actor: { character_id: "x", ability: "aim" },
  "a/b": { "~": false },
});
assert.deepEqual(can, { body: { actor: { character_id: "x" } } });
assert.throws(() => fill(can, { "/__proto__/polluted": 1 }), TypeError);
fill(can, { "/constructor/prototype/polluted": 1 });
assert.equal({}.polluted, undefined);
assert.notEqual(newKey(), newKey());

// A number that failed to parse must not pass as "no Difficulty".
await assert.rejects(
  client.resolve({ game: "hits", pool: { dice: 1 }, difficulty: Number("three") }),
  (error) => error.errors[0].pointer === "/difficulty",
);

const poll = { query: { after: (await client.getMe()).last_seq, wait: 30 } };
await assert.rejects(
  client.request("GET", "/events", { ...poll, signal: AbortSignal.timeout(50) }),
  {
    name: "TimeoutError",
  },
);

// Aborting ends a quiet stream without an error, and leaves nothing that keeps Node running.
const stop = new AbortController();
const statuses = [];
const onStatus = (status) => statuses.push(status) && setTimeout(() => stop.abort(), 20);
for await (const event of client.events({ signal: stop.signal, onStatus })) assert.fail(event.text);
assert.deepEqual(statuses, ["live"]);
assert.deepEqual(getEventListeners(stop.signal, "abort"), []);

// A file outlasts the limits of Node's own dispatcher, which are cut here from 300 seconds.
const version = parseInt(process.versions.undici) >= 8 ? 2 : 1;
const usual = Symbol.for(`undici.globalDispatcher.${version}`);
globalThis[usual] = new globalThis[usual].constructor({ headersTimeout: 1, bodyTimeout: 1 });
const slow = createServer((_request, response) => {
  response.setHeader("content-type", "application/json");
  setTimeout(() => response.end('{"token": "late"}'), 2000);
});
await new Promise((resolve) => slow.listen(0, "127.0.0.1", resolve));
const patient = new Tensided(`http://127.0.0.1:${slow.address().port}`, { retries: 0 });
const [imported] = await Promise.all([
  patient.importCampaign("{}"),
  assert.rejects(patient.getMe(), { code: "unreachable" }),
]);
assert.equal(imported.token, "late");
slow.close().closeAllConnections();
