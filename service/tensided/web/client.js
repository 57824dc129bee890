// The Tensided client for browsers and Node 20 or later: one module with no dependencies.
// It is whole in itself, types included, so that a plugin can import it or keep a copy.

/**
 * @typedef {{pointer: string, detail: string}} FieldError
 * @typedef {{type: string, title: string, status: number, code: string, detail: string,
 *   errors?: FieldError[], faces_needed?: number, position?: number, id?: string}} Problem
 *
 * @typedef {{kind: string, name?: string, dice: number, flat: number}} Source
 * @typedef {{sources?: Source[], dice: number, flat: number, automatic_hits?: number,
 *   ignores_scale?: boolean}} CountedPool
 * @typedef {{face: number, hits?: number, replaced?: number[], added_by?: string}} Die
 * @typedef {{kind: string, when: string, name?: string, die?: number, dice?: number,
 *   flat?: number}} SpendMade
 * @typedef {{kind: string, text: string, cost?: {kind: string, amount: number},
 *   accepted?: boolean}} SetbackAnswer
 * @typedef {Verdict & {name?: string, character_id?: string,
 *   fixed?: {attribute?: string, approach?: string, ability?: string}, pool?: CountedPool,
 *   dice?: Die[], spends?: SpendMade[],
 *   costs?: {hero_points: number, progression_tokens: number, drama_tokens: number},
 *   score?: number, setback?: boolean, setback_answer?: SetbackAnswer, dice_from?: string,
 *   intent?: string, protects_id?: string, struck?: boolean}} Throw
 * @typedef {{value: string, label: string}} Option
 * @typedef {{pointer: string, label: string, type: string, required: boolean, min?: number,
 *   max?: number, options?: Option[], open?: boolean, exclude?: string[], instead_of?: string[],
 *   when?: {pointer: string, values: string[]}}} FormField
 * @typedef {{action: string, side?: string, index?: number, label: string, chance?: number,
 *   method: string, path: string, body: Record<string, any>, fields: FormField[]}} Can
 * @typedef {{kind: string, amount: number, character_id?: string, name?: string,
 *   applied?: number, no_target?: boolean}} Effect
 * @typedef {{outcome?: string, winner?: string, margin?: number, additional_successes?: number,
 *   effect?: Effect, prevented?: boolean}} Verdict
 * @typedef {Throw} Reaction
 * @typedef {{side: string, index?: number, member_id?: string}} AwaitedSide
 * @typedef {Verdict & {game: string, rules?: Record<string, number | string>, action?: string,
 *   real_action?: string, intent?: string, difficulty?: number, difficulty_label?: string,
 *   ties?: string, actor: Throw, opponent?: Throw, opponents?: Throw[],
 *   reactions?: Reaction[], text: string, id?: string, version?: number, status?: string,
 *   waiting_for?: (AwaitedSide & {for: string})[], deciding?: AwaitedSide[], hold?: boolean,
 *   author_id?: string, created_at?: string, visibility?: string, secret?: boolean,
 *   target_id?: string, group_id?: string, scene_id?: string,
 *   advantage?: {name?: string, dice?: number, holder_id?: string}, can?: Can[]}} Roll
 * @typedef {Roll & {id: string, version: number, status: string, can: Can[]}} StoredRoll
 *
 * @typedef {{pool: CountedPool, mean: number,
 *   distribution: {score: number, chance: number, at_least: number}[]}} SideOdds
 * @typedef {{game: string, chance?: number, success?: number, failure?: number, tie?: number, setback?: number,
 *   actor?: SideOdds, opponent?: SideOdds, additional_successes?: number[],
 *   opponents?: {success?: number, failure?: number, tie?: number, setback?: number}[],
 *   with_spend?: {hero_point_before: number, hero_point_after?: number,
 *   drama_trait?: number}}} Odds
 *
 * @typedef {{name: string, rating?: number, dice?: number, flat?: number, tags?: string[],
 *   boosts?: string, tokens_needed?: number}} SheetPower
 * @typedef {{game: string, attributes?: Record<string, number>,
 *   approaches?: Record<string, number>, edges?: string[], abilities?: Record<string, number>,
 *   powers: SheetPower[], learning?: SheetPower[], drama_traits?: string[],
 *   defense?: string, defense_powers?: string[], counters?: string[]}} Sheet
 * @typedef {{id: string, name: string, kind: string, version?: number, owner_id?: string,
 *   visibility?: string, external_id?: string, archived?: boolean, sheet?: Sheet,
 *   counters?: Record<string, number>, progress?: {name: string, tokens: number}[],
 *   own_counters?: {name: string, value: number}[], out?: boolean, out_at?: number,
 *   notes?: string, metadata?: Record<string, any>, can?: Can[]}} Character
 * @typedef {{seq: number, at: string, counter: string, delta: number, value: number,
 *   member_id?: string, roll_id?: string, reason?: string}} CounterChange
 * @typedef {{id: string, name: string, dice: number, uses: number, holder_id?: string,
 *   roll_id?: string, can?: Can[]}} Advantage
 * @typedef {{id: string, character_id: string, trait: string, roll_id?: string,
 *   spent: boolean, can?: Can[]}} DramaToken
 *
 * @typedef {{character_id: string, name: string, time: number, out: boolean, group?: string,
 *   action?: string}} Turn
 * @typedef {{id: string, version: number, name: string, order: string, status: string,
 *   current_id?: string, round?: number, turns: Turn[], can?: Can[]}} Scene
 * @typedef {{rolls: number, dice: number, faces: number[], mean?: number,
 *   p_value?: number}} FaceCounts
 *
 * @typedef {{id: string, name: string, game: string, created_at: string, imported: boolean,
 *   seeded?: boolean, settings: {ties: string, tokens_needed: number,
 *   players_edit_sheets: boolean, players_enter_faces: boolean, auto_settle?: boolean,
 *   rules?: Record<string, number | string>}}} Campaign
 * @typedef {{id: string, name: string, role: string, external_id?: string}} Member
 * @typedef {{member: Member, token: string}} MemberToken
 * @typedef {{campaign: Campaign, member: Member, token: string}} CampaignToken
 * @typedef {{member?: Member, campaign: Campaign, last_seq: number, scene?: Scene,
 *   can?: Can[]}} Me
 * @typedef {{seq: number, at: string, kind: string, member_id?: string, text: string,
 *   roll?: Roll, roll_id?: string, character_id?: string, advantage_id?: string,
 *   drama_token_id?: string, subject_member_id?: string, changed?: string[], counter?: string,
 *   delta?: number, reason?: string, scene_id?: string, visibility?: string}} Event
 * @typedef {{items: Event[], last_seq: number, more?: boolean}} EventList
 *
 * @typedef {Record<string, unknown>} Fields
 * @typedef {{key?: string, signal?: AbortSignal}} Sending
 */

/** @template Item @typedef {{items: Item[], next?: string}} Page */

// A long poll takes up to 30 seconds, and a stream is pinged every 15.
const SILENCE_MS = 40_000;
const FILE_MS = 30 * 60_000;
const LONGEST_WAIT_SECONDS = 60;
const UNREACHABLE = "unreachable";
const CHANGES_NOTHING = /^\/(resolve|odds)(\/|$)|\/(preview|complete)$/;
// The server keeps only a token's hash, so it cannot give such an answer again.
const GIVES_TOKEN = /^\/(campaigns(\/import)?|members(\/[^/]*\/token)?)$/;

/** A refusal, or with the code `unreachable`, the lack of any answer from the service. */
export class TensidedError extends Error {
  /** @param {Problem} problem @param {{cause?: unknown, retryAfter?: number}} [more] */
  constructor(problem, more = {}) {
    super(problem.detail, more);
    this.name = "TensidedError";
    this.code = problem.code;
    this.status = problem.status;
    this.detail = problem.detail;
    this.errors = problem.errors ?? [];
    this.problem = problem;
    /** The seconds that the server asked to be left alone for. */
    this.retryAfter = more.retryAfter;
    /** @type {string | undefined} The write's key: sent with it again, it cannot happen twice. */
    this.key = undefined;
  }
}

/** A random idempotency key. `crypto.randomUUID` is missing on plain-HTTP pages. */
export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * A copy of `can.body` with each value set at its JSON Pointer. A null or undefined is left out.
 * @param {Pick<Can, "body">} can @param {Fields} [values] @returns {Record<string, any>}
 */
export function fill(can, values = {}) {
  const body = structuredClone(can.body);
  for (const [pointer, value] of Object.entries(values)) {
    const [root, ...names] = pointer
      .split("/")
      .map((name) => name.replaceAll("~1", "/").replaceAll("~0", "~"));
    const last = names.at(-1);
    if (root || last === undefined || names.includes("__proto__")) {
      throw new TypeError(`"${pointer}" is not a field's pointer, such as "/die".`);
    }
    if (value === undefined || value === null) continue;
    let place = body;
    for (const name of names.slice(0, -1)) {
      place = Object.hasOwn(place, name) ? place[name] : (place[name] = {});
    }
    place[last] = structuredClone(value);
  }
  return body;
}

/** @param {string} detail @param {number} status @param {{cause?: unknown, retryAfter?: number}} more */
function unreachable(detail, status = 0, more = {}) {
  const problem = { type: "about:blank", title: "Unreachable", status, code: UNREACHABLE, detail };
  return new TensidedError(problem, more);
}

/** The error in an answer that is not the one hoped for. It may be a proxy's, and so no problem.
 * @param {Response} response */
async function refusal(response) {
  const asked = response.headers.get("retry-after") ?? "";
  const seconds = /^\d+$/.test(asked) ? Number(asked) : (Date.parse(asked) - Date.now()) / 1000;
  const more = { retryAfter: Number.isNaN(seconds) ? undefined : Math.max(seconds, 0) };
  const problem = await response.json().catch(() => undefined);
  if (typeof problem?.code === "string" && problem.status === response.status) {
    return new TensidedError(problem, more);
  }
  const what = response.status ? `HTTP ${response.status}` : "a redirect";
  return unreachable(
    `Something other than Tensided answered, with ${what}.`,
    response.status,
    more,
  );
}

/** @param {Response} response */
async function parsed(response) {
  if (response.status === 204) return undefined;
  if (!response.headers.get("content-type")?.includes("json")) throw await refusal(response);
  return response.json();
}

/** @param {Response} response */
async function wholeExport(response) {
  const file = await response.blob();
  if (!/\n\{"type": ?"end".*\}\s*$/.test(await file.slice(-200).text())) {
    throw unreachable("The export was cut short.");
  }
  return file;
}

/** Waits before another try, or until `signal` aborts. The jitter spreads a crowd of clients.
 * @param {number} failures @param {number} [asked] @param {AbortSignal} [signal] */
function pause(failures, asked = 0, signal) {
  const seconds = asked + Math.min(0.25 * 2 ** failures, 8) * (0.5 + Math.random() / 2);
  return new Promise((resolve) => {
    const timer = setTimeout(done, signal?.aborted ? 0 : seconds * 1000);
    signal?.addEventListener("abort", done);
    function done() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", done);
      resolve(undefined);
    }
  });
}

/**
 * Node's `fetch` gives up by itself after 300 seconds. This option for it lifts that limit, and
 * still uses the process's own dispatcher, which may hold a proxy. Elsewhere it is undefined.
 */
function patientDispatcher() {
  const globals = /** @type {any} */ (globalThis);
  const version = parseInt(globals.process?.versions?.undici) >= 8 ? 2 : 1;
  const usual = globals[Symbol.for(`undici.globalDispatcher.${version}`)];
  /** @param {object} options @param {object} handler */
  const dispatch = (options, handler) =>
    usual.dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);
  return usual && { dispatch };
}

/** One request's connection, cut when the caller aborts or the other end stays silent. */
class Line {
  #controller = new AbortController();
  #caller;
  #patience;

  /** @param {AbortSignal} [caller] */
  constructor(caller, patience = SILENCE_MS) {
    this.#caller = caller;
    this.#patience = patience;
    caller?.throwIfAborted();
    caller?.addEventListener("abort", this.close);
  }

  close = () => {
    this.#caller?.removeEventListener("abort", this.close);
    this.#controller.abort();
  };

  /** @param {Request} request */
  async open(request) {
    const dispatcher = this.#patience > SILENCE_MS ? patientDispatcher() : undefined;
    const options = { signal: this.#controller.signal, dispatcher };
    const response = await this.wait(fetch(request, options));
    if (!response.ok) throw await this.wait(refusal(response));
    return response;
  }

  /** @template T @param {Promise<T>} arrival @returns {Promise<T>} */
  async wait(arrival) {
    const timer = setTimeout(() => this.#controller.abort(), this.#patience);
    try {
      return await arrival;
    } catch (cause) {
      this.#caller?.throwIfAborted();
      if (cause instanceof TensidedError) throw cause;
      throw unreachable("No answer came from the server.", 0, { cause });
    } finally {
      clearTimeout(timer);
    }
  }
}

/** The data of each whole Server-Sent Event. One that is cut short is never given.
 * @param {Line} line @param {ReadableStream<Uint8Array>} body @returns {AsyncGenerator<Event>} */
async function* messages(line, body) {
  const [reader, decoder] = [body.getReader(), new TextDecoder()];
  let rest = "";
  for (let chunk; !(chunk = await line.wait(reader.read())).done;) {
    const frames = (rest + decoder.decode(chunk.value, { stream: true })).split(/\r?\n\r?\n/);
    rest = frames.pop() ?? "";
    for (const frame of frames) {
      const data = frame.split("\n").filter((each) => each.startsWith("data:"));
      if (data.length) yield JSON.parse(data.map((each) => each.slice(5)).join("\n"));
    }
  }
}

/** NaN would become null, which means "left out". As text it is refused, and its field named.
 * @param {unknown} body */
function asJson(body) {
  return JSON.stringify(body, (_, value) =>
    typeof value === "number" && !Number.isFinite(value) ? String(value) : value,
  );
}

const quoted = encodeURIComponent;

export class Tensided {
  #url;
  #options;

  /**
   * @param {string | URL} url The service's base address.
   * @param {{token?: string, actAs?: string, retries?: number}} [options]
   */
  constructor(url, { token, actAs, retries = 3 } = {}) {
    const { origin, pathname, protocol } = new URL(url);
    if (!/^https?:$/.test(protocol)) throw new TypeError("The address must start with http(s)://.");
    this.#url = origin + pathname.replace(/\/+$/, "");
    this.#options = { token: token?.trim(), actAs, retries };
  }

  /** A client that acts as a member, or with "table" reads as any player. For a GM's token.
   * @param {string} memberId */
  actingAs(memberId) {
    // A look-up that came back empty must not go on with all of the GM's rights.
    if (!memberId) throw new TypeError('Give a member\'s id, or "table".');
    return new Tensided(this.#url, { ...this.#options, actAs: memberId });
  }

  /**
   * Calls any route. A stored write carries `key`, or a fresh one, so a retry cannot double it.
   * @param {string} method @param {string} path
   * @param {Sending & {body?: unknown, query?: Fields}} [options] @returns {Promise<any>}
   */
  async request(method, path, { body, ...options } = {}) {
    return this.#send(method.toUpperCase(), path, { ...options, body: asJson(body) });
  }

  /** Every item of a paged list. @param {string} path @param {Fields} [query] */
  async list(path, query = {}) {
    /** @type {any[]} */
    const items = [];
    let cursor = query.cursor;
    do {
      const page = await this.request("GET", path, { query: { limit: 200, ...query, cursor } });
      items.push(...page.items);
      cursor = page.next;
    } while (cursor);
    return items;
  }

  /** Does what a `can` entry offers. @param {Can} can
   * @param {Fields} [values] By each field's pointer. @param {Sending} [options] */
  async perform(can, values = {}, options = {}) {
    return this.request(can.method, can.path, { ...options, body: fill(can, values) });
  }

  /**
   * Follows the log from `after`, or from now, across lost connections, until `signal` aborts.
   * @param {{after?: number, characterId?: string, can?: boolean, signal?: AbortSignal,
   *   onStatus?: (status: "live" | "offline") => void}} [options]
   * @returns {AsyncGenerator<Event, void>}
   */
  async *events({ after, characterId, can, signal, onStatus } = {}) {
    for (let failures = 0; !signal?.aborted; failures++) {
      const line = new Line(signal);
      let asked;
      try {
        // "Now" is fixed once, or what happens during an early break would be lost.
        after ??= (await line.wait(parsed(await line.open(this.#build("GET", "/me"))))).last_seq;
        const query = { after, character_id: characterId, can };
        const response = await line.open(this.#build("GET", "/events/stream", { query }));
        if (!response.body || !response.headers.get("content-type")?.includes("event-stream")) {
          throw await line.wait(refusal(response));
        }
        failures = 0;
        onStatus?.("live");
        for await (const event of messages(line, response.body)) {
          if (signal?.aborted) return;
          after = event.seq;
          yield event;
        }
      } catch (error) {
        if (signal?.aborted) return;
        if (!(error instanceof TensidedError)) throw error;
        if (error.code !== UNREACHABLE && error.status !== 429 && error.status < 500) throw error;
        asked = error.retryAfter;
      } finally {
        line.close();
      }
      if (!failures) onStatus?.("offline");
      await pause(failures, asked, signal);
    }
  }

  /** @returns {Promise<Blob>} */
  async exportCampaign() {
    return this.#send("GET", "/campaign/export", { patience: FILE_MS }, wholeExport);
  }

  /** @param {Blob | string} file @returns {Promise<CampaignToken>} */
  async importCampaign(file) {
    const type = "application/octet-stream";
    return this.#send("POST", "/campaigns/import", { body: file, type, patience: FILE_MS });
  }

  // The routes of everyday play, named after their operations in the OpenAPI document.

  // Stateless

  /** @type {(body: Fields, options?: Sending) => Promise<Roll>} */
  resolve = (body, options) => this.#post("/resolve", body, options);
  /** @type {(body: Fields, options?: Sending) => Promise<Roll>} */
  resolveOpposed = (body, options) => this.#post("/resolve/opposed", body, options);
  /** @type {(body: Fields, options?: Sending) => Promise<Roll>} */
  resolveCommand = (body, options) => this.#post("/resolve/command", body, options);
  /** @type {(body: Fields, options?: Sending) => Promise<Roll>} */
  improve = (body, options) => this.#post("/resolve/improve", body, options);
  /** @type {(body: Fields, options?: Sending) => Promise<Odds>} */
  odds = (body, options) => this.#post("/odds", body, options);
  /** @type {(body: Fields, options?: Sending) => Promise<Odds>} */
  oddsOpposed = (body, options) => this.#post("/odds/opposed", body, options);
  /** @type {(body: Fields, options?: Sending) => Promise<Odds>} */
  oddsCommand = (body, options) => this.#post("/odds/command", body, options);
  /** @type {(body: Fields, options?: Sending) => Promise<Odds>} */
  oddsImprove = (body, options) => this.#post("/odds/improve", body, options);
  /** @type {() => Promise<Page<any>>} */
  listGames = () => this.request("GET", "/games");

  // Campaigns and members

  /** @type {(body: Fields, options?: Sending) => Promise<CampaignToken>} */
  createCampaign = (body, options) => this.#post("/campaigns", body, options);
  /** @type {() => Promise<Me>} */
  getMe = () => this.request("GET", "/me");
  /** @type {(body: Fields, options?: Sending) => Promise<Campaign>} */
  editCampaign = (body, options) => this.request("PATCH", "/campaign", { ...options, body });
  /** @type {(body: Fields, options?: Sending) => Promise<MemberToken>} */
  addMember = (body, options) => this.#post("/members", body, options);
  /** @type {(body: Fields, options?: Sending) => Promise<Member>} */
  ensureMember = (body, options) => this.#post("/members/ensure", body, options);
  /** @type {(query?: Fields, options?: Sending) => Promise<Page<Member>>} */
  listMembers = (query, options) => this.request("GET", "/members", { ...options, query });
  /** @type {(id: string, body: Fields, options?: Sending) => Promise<Member>} */
  editMember = (id, body, options) =>
    this.request("PATCH", `/members/${quoted(id)}`, { ...options, body });
  /** @type {(id: string, options?: Sending) => Promise<void>} */
  removeMember = (id, options) => this.request("DELETE", `/members/${quoted(id)}`, options);
  /** @type {(id: string) => Promise<MemberToken>} */
  replaceToken = (id) => this.request("POST", `/members/${quoted(id)}/token`);

  // Characters

  /** @type {(body: Fields, options?: Sending) => Promise<Character>} */
  createCharacter = (body, options) => this.#post("/characters", body, options);
  /** @type {(query?: Fields, options?: Sending) => Promise<Page<Character>>} */
  listCharacters = (query, options) => this.request("GET", "/characters", { ...options, query });
  /** @type {(id: string) => Promise<Character>} */
  getCharacter = (id) => this.request("GET", `/characters/${quoted(id)}`);
  /** @type {(id: string, body: Fields, options?: Sending) => Promise<Character>} */
  editCharacter = (id, body, options) =>
    this.request("PATCH", `/characters/${quoted(id)}`, { ...options, body });
  /** @type {(id: string, body: Fields, options?: Sending) => Promise<Page<Character>>} */
  copyCharacter = (id, body, options) =>
    this.#post(`/characters/${quoted(id)}/copies`, body, options);
  /** @type {(body: Fields, options?: Sending) => Promise<Page<Character>>} */
  syncCharacters = (body, options) => this.#post("/characters/sync", body, options);
  /** @type {(id: string, body: Fields, options?: Sending) => Promise<Character>} */
  adjustCounter = (id, body, options) =>
    this.#post(`/characters/${quoted(id)}/adjustments`, body, options);
  /** @type {(id: string, query?: Fields, options?: Sending) => Promise<Page<CounterChange>>} */
  getHistory = (id, query, options) =>
    this.request("GET", `/characters/${quoted(id)}/history`, { ...options, query });

  // Rolls

  /** @type {(body: Fields, options?: Sending) => Promise<Odds>} */
  previewRoll = (body, options) => this.#post("/rolls/preview", body, options);
  /** @type {(body: Fields, options?: Sending) => Promise<StoredRoll>} */
  createRoll = (body, options) => this.#post("/rolls", body, options);
  /** @type {(body: Fields, options?: Sending) => Promise<Page<StoredRoll>>} */
  createGroupRoll = (body, options) => this.#post("/rolls/group", body, options);
  /** @type {(body: Fields, options?: Sending) => Promise<Page<Option>>} */
  completeCommand = (body, options) => this.#post("/rolls/command/complete", body, options);
  /** @type {(body: Fields, options?: Sending) => Promise<Odds>} */
  previewCommand = (body, options) => this.#post("/rolls/command/preview", body, options);
  /** @type {(body: Fields, options?: Sending) => Promise<StoredRoll>} */
  rollCommand = (body, options) => this.#post("/rolls/command", body, options);
  /** @type {(query?: Fields, options?: Sending) => Promise<Page<StoredRoll>>} */
  listRolls = (query, options) => this.request("GET", "/rolls", { ...options, query });
  /** @type {(id: string) => Promise<StoredRoll>} */
  getRoll = (id) => this.request("GET", `/rolls/${quoted(id)}`);
  /** @type {(id: string, body: Fields, options?: Sending) => Promise<StoredRoll>} */
  throwSide = (id, body, options) => this.#post(`/rolls/${quoted(id)}/throws`, body, options);
  /** @type {(id: string, body: Fields, options?: Sending) => Promise<Odds>} */
  previewSpend = (id, body, options) =>
    this.#post(`/rolls/${quoted(id)}/spends/preview`, body, options);
  /** @type {(id: string, body: Fields, options?: Sending) => Promise<StoredRoll>} */
  spend = (id, body, options) => this.#post(`/rolls/${quoted(id)}/spends`, body, options);
  /** @type {(id: string, body: Fields, options?: Sending) => Promise<StoredRoll>} */
  react = (id, body, options) => this.#post(`/rolls/${quoted(id)}/reactions`, body, options);
  /** @type {(id: string, body: Fields, options?: Sending) => Promise<StoredRoll>} */
  strikeReaction = (id, body, options) => this.#post(`/rolls/${quoted(id)}/strike`, body, options);
  /** @type {(id: string, body?: Fields, options?: Sending) => Promise<StoredRoll>} */
  passSide = (id, body, options) => this.#post(`/rolls/${quoted(id)}/pass`, body, options);
  /** @type {(id: string, body: Fields, options?: Sending) => Promise<StoredRoll>} */
  correctRoll = (id, body, options) =>
    this.request("PATCH", `/rolls/${quoted(id)}`, { ...options, body });
  /** @type {(id: string, body?: Fields, options?: Sending) => Promise<StoredRoll>} */
  settleRoll = (id, body, options) => this.#post(`/rolls/${quoted(id)}/settle`, body, options);
  /** @type {(query?: Fields, options?: Sending) => Promise<FaceCounts>} */
  countFaces = (query, options) => this.request("GET", "/dice", { ...options, query });

  // Scenes and the log

  /** @type {(body: Fields, options?: Sending) => Promise<Scene>} */
  startScene = (body, options) => this.#post("/scenes", body, options);
  /** @type {(query?: Fields, options?: Sending) => Promise<Page<Scene>>} */
  listScenes = (query, options) => this.request("GET", "/scenes", { ...options, query });
  /** @type {(id: string) => Promise<Scene>} */
  getScene = (id) => this.request("GET", `/scenes/${quoted(id)}`);
  /** @type {(id: string, body?: Fields, options?: Sending) => Promise<Scene>} */
  endTurn = (id, body, options) => this.#post(`/scenes/${quoted(id)}/turns`, body, options);
  /** @type {(id: string, body?: Fields, options?: Sending) => Promise<Scene>} */
  undoTurn = (id, body, options) => this.#post(`/scenes/${quoted(id)}/undo`, body, options);
  /** @type {(id: string, body: Fields, options?: Sending) => Promise<Scene>} */
  editScene = (id, body, options) =>
    this.request("PATCH", `/scenes/${quoted(id)}`, { ...options, body });
  /** @type {(id: string, body?: Fields, options?: Sending) => Promise<Scene>} */
  endScene = (id, body, options) => this.#post(`/scenes/${quoted(id)}/end`, body, options);
  /** @type {(body: Fields, options?: Sending) => Promise<Event>} */
  addNote = (body, options) => this.#post("/notes", body, options);
  /** @type {(query?: Fields, options?: Sending) => Promise<EventList>} */
  listEvents = (query, options) => this.request("GET", "/events", { ...options, query });

  /** @param {string} path @param {Fields} [body] @param {Sending} [options] */
  #post(path, body = {}, options = {}) {
    return this.request("POST", path, { ...options, body });
  }

  /** @param {string} method @param {string} path
   * @param {{body?: Blob | string, type?: string, query?: Fields, key?: string}} parts */
  #build(method, path, { body, type = "application/json", query = {}, key } = {}) {
    // A `can` entry may have come through a chat message, and must not lead the token elsewhere.
    const url = path.startsWith("/") ? new URL(this.#url + path) : undefined;
    if (!url?.href.startsWith(`${this.#url}/`)) {
      throw new TypeError(`"${path}" is not a path of the service, such as "/rolls".`);
    }
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
    }
    const { token, actAs } = this.#options;
    const headers = new Headers();
    // Escaping keeps a badly pasted token out of the error that `Headers` would raise.
    if (token) headers.set("Authorization", `Bearer ${token.replace(/[^ -~]+/gu, quoted)}`);
    if (actAs !== undefined) headers.set("Act-As", actAs);
    if (key !== undefined) headers.set("Idempotency-Key", key);
    if (body !== undefined) headers.set("Content-Type", type);
    // A followed redirect would turn a POST into a GET, and a write would seem to have worked.
    // Leave `cache` alone: with "no-store", a browser repeats the CORS preflight for every call.
    return new Request(url, { method, headers, body, redirect: "manual" });
  }

  /**
   * @param {string} method @param {string} path
   * @param {Sending & {body?: Blob | string, type?: string, query?: Fields, patience?: number}} parts
   * @param {(response: Response) => Promise<any>} read
   */
  async #send(method, path, { key, signal, patience, ...parts }, read = parsed) {
    const [route] = path.split("?");
    const once = method === "POST" && GIVES_TOKEN.test(route);
    key = once || method === "GET" || CHANGES_NOTHING.test(route) ? undefined : (key ?? newKey());
    for (let failures = 0; ; failures++) {
      const line = new Line(signal, patience);
      let asked;
      try {
        return await line.wait(read(await line.open(this.#build(method, path, { ...parts, key }))));
      } catch (error) {
        if (!(error instanceof TensidedError)) throw error;
        error.key = key;
        asked = error.retryAfter ?? 0;
        const safe = error.status === 429 || (!once && [0, 502, 503, 504].includes(error.status));
        if (!safe || failures >= this.#options.retries || asked > LONGEST_WAIT_SECONDS) throw error;
      } finally {
        line.close();
      }
      await pause(failures, asked, signal);
    }
  }
}
