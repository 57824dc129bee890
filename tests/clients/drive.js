// Makes one call to /client.js for the Python tests: its order on stdin, its outcome on stdout.
import { readFileSync } from "node:fs";
import { Tensided, TensidedError } from "../../service/tensided/web/client.js";

const { url, options, act_as, impatient, name, args, named } = JSON.parse(readFileSync(0, "utf8"));

if (impatient) {
  const real = setTimeout;
  globalThis.setTimeout = (action, ms, ...rest) => real(action, ms === 40_000 ? 1500 : ms, ...rest);
}

async function follow(client, count) {
  const [events, statuses] = [[], []];
  const { after, character_id: characterId, can } = named;
  for await (const event of client.events({
    after,
    characterId,
    can,
    onStatus: (s) => statuses.push(s),
  })) {
    if (events.push(event) === count) return [events, statuses];
  }
}

try {
  let client = new Tensided(url, options);
  if (act_as.length) client = client.actingAs(act_as[0]);
  const method = name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const more = Object.keys(named).length ? [named] : [];
  const value = await (name === "follow"
    ? follow(client, ...args)
    : client[method](...args, ...more));
  console.log(JSON.stringify({ value: value instanceof Blob ? await value.text() : value }));
} catch (error) {
  if (error instanceof TensidedError) console.log(JSON.stringify({ error }));
  else if (error instanceof TypeError) console.log(JSON.stringify({ misuse: error.message }));
  else throw error;
}
