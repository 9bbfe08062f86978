/** For `*.test.ts`, which `holm test` runs. Each test gets a fresh world, and fails if any map's script does, unless it expects that. */
declare module "holm/test" {
  import type { Collections, Fields, Kind, ListOptions, Lookup, Messages, Period, Ranking, Vector } from "holm";

  /** `[x, z]` on the ground, `[x, y, z]`, or something with a position, which is followed as it moves. */
  export type Goal = readonly [number, number] | Vector | Seen | TestPlayer;

  /** Adds a test. It fails after `seconds` (600) of the world's time. */
  export function test(name: string, body: (world: TestWorld) => unknown, options?: { seconds?: number }): void;
  /** Checks a value. */
  export function expect(actual: unknown, message?: string): Expectation;

  /** The running world. Its time passes only while the test awaits something. */
  export interface TestWorld {
    /** Seconds since the test began. */
    readonly time: number;
    /** That of `[data.world]`. */
    readonly data: Lookup<"worldData", object>;
    /** That of `[data.map]`, for a map. */
    mapData(map: Lookup<"map", string>): Lookup<"mapData", object>;
    /** That of `[data.player]` for an account, whether or not its player is here. */
    playerData(account: string): Lookup<"playerData", object> | undefined;
    /** That of `[data.instance]`, for the instance of a map that has a key. It is undefined until something is saved. */
    instanceData(map: Lookup<"map", string>, key?: string): Lookup<"instanceData", object> | undefined;
    /** One of `[collections]`. */
    collection<Name extends keyof Collections & string>(name: Name): TestCollection<Collections[Name]>;
    /** One of `[leaderboards]`. */
    leaderboard(name: Lookup<"leaderboard", string>): TestLeaderboard;
    /** Connects a player: to an open `map`, or by a `friend`'s party link. `latency` (0.05) is their round trip. One who has left comes back with what was saved. */
    join(
      name: string,
      options?: { map?: Lookup<"map", string>; friend?: TestPlayer; latency?: number },
    ): Promise<TestPlayer>;
    /** Lets time pass. */
    wait(seconds: number): Promise<void>;
    /** Moves the date forward at once. Nothing is simulated meanwhile, so timers do not notice. */
    skip(span: Span): void;
    /** Sets the date, which starts as noon on 1 January 2030, UTC. Set an earlier one before any time has passed. */
    setDate(date: string | Date): void;
    /** Answers each `fetch` whose URL starts with this text. The newest match wins. Tests reach no network. */
    reply(start: string, reply?: StandIn | "unreachable"): void;
    /** What scripts have sent with `fetch`, oldest first. A secret called `KEY` is `test-KEY` here. */
    readonly requests: SentRequest[];
    /** Calls a webhook as if with a valid signature, and resolves to whether its handler succeeded. A body that is not text is sent as JSON. Give the same `id` to repeat an event. */
    webhook(name: Lookup<"webhook", string>, body: unknown, options?: { id?: string }): Promise<boolean>;
    /** Lets time pass until a function gives something truthy, and resolves to that. It fails after `seconds` (60). */
    until<T>(condition: () => T, options?: { seconds?: number }): Promise<NonNullable<T>>;
    /** Calls the functions, and has the first thing that each makes a player do reach the server in the same tick. Players in different maps then race for saved data. It tries one order, which another `--seed` may change. */
    race(...actions: (() => unknown)[]): Promise<void>;
    /** Calls `action`, and waits for a map's script to fail with a message that holds `text`. Resolves to the message. It fails after `seconds` (10). */
    expectFailure(text: string, action?: () => unknown, options?: { seconds?: number }): Promise<string>;
    /** Stops the server and starts it again, and waits until the players are back. With `crash` it is killed, so `onLeave` does not run. */
    restart(options?: { crash?: boolean }): Promise<void>;
  }

  /** A length of time. Its parts add up. */
  export type Span = { days?: number; hours?: number; minutes?: number; seconds?: number };

  /** A reply for `world.reply`. */
  export interface StandIn {
    /** From 200 to 599 (200). */
    status?: number;
    /** With a `location`, it can be a redirect. */
    headers?: Record<string, string>;
    /** Anything but text is sent as JSON. */
    body?: unknown;
  }

  /** A request that a script has made. */
  export interface SentRequest {
    /** The whole of it. */
    readonly url: string;
    /** Such as `"GET"`. */
    readonly method: string;
    /** By their names in lower case. */
    readonly headers: Record<string, string>;
    /** As text. */
    readonly body: string | undefined;
  }

  /** A collection, as the server has it. */
  export interface TestCollection<Entry> {
    /** Undefined if there is no such entry. */
    get(key: string): Entry | undefined;
    /** A page of entries, in the order of their keys. */
    list(options?: ListOptions): { key: string; data: Entry }[];
  }

  /** A leaderboard, as the server has it. */
  export interface TestLeaderboard {
    /** The best `count` (10). */
    top(count?: number, options?: Period): Ranking[];
    /** Undefined for a player or an account that has no score. */
    rank(who: TestPlayer | string, options?: Period): (Ranking & { of: number }) | undefined;
  }

  /** A real client without a screen. It knows what a page would, and can do only what a player could. */
  export interface TestPlayer extends Seen<"player"> {
    /** Their `account` in scripts. */
    readonly account: string;
    /** The map that they are in. */
    readonly map: string;
    /** Differs between two instances of a map. */
    readonly instance: number;
    /** That of `[data.player]`, as the server has it. */
    readonly data: Lookup<"playerData", object>;
    /** Its members' names, the leader's first, and its `[data.party]`. */
    readonly party: { readonly members: string[]; readonly data: Lookup<"partyData", object> };
    /** What they are being shown, and what they have been. */
    readonly screen: TestScreen;
    /** What they are aboard, and their post on it. At the helm, which is any driver's seat, `steer` drives it. */
    readonly carrier: Seen | undefined;
    /** Undefined ashore. */
    readonly post: "deck" | "helm" | "guns" | "seat" | undefined;
    /** How often the server has had to correct what their page predicted. */
    readonly corrections: number;
    /** The others in view, nearest first. */
    entities<K extends Kind = Kind>(kind?: K): Seen<K>[];
    /** The middle of an area of their map. */
    area(name: Lookup<"area", string>): Vector;
    /** The middle of the nearest portal from their map to another. */
    portal(to: Lookup<"map", string>): Vector;
    /** Walks round obstacles until `within` (0.5, or 1.5 of an entity) metres of a goal, or until a portal or a script moves them. It fails if there is no way. */
    walkTo(goal: Goal, options?: { run?: boolean; within?: number }): Promise<void>;
    /** Drives straight to within `within` (4) metres of a goal, and leaves the throttle open. It fails after 2 minutes. */
    driveTo(goal: Goal, options?: { within?: number }): Promise<void>;
    /** Holds the stick, each part from -1 to 1. A `lift` climbs or sinks in flight, and 1 drifts a vehicle. With nothing, lets go. */
    steer(controls?: { forward?: number; right?: number; lift?: number; run?: boolean }): void;
    /** Turns, and aims at a point or at the middle of an entity as they see it. */
    lookAt(goal: Goal): void;
    /** Puts their pointer over a point or an entity, for the actions that follow. With nothing, takes it away. */
    pointAt(goal?: Goal): void;
    /** At a helm or a gun: aims so as to hit a point, or an entity that keeps its course. Returns whether the guns reach and bear. */
    aimAt(goal: Goal): boolean;
    /** Presses the key that fires those guns. */
    fire(): void;
    /** Presses the jump key. */
    jump(): void;
    /** Presses the dash key. */
    dash(): void;
    /** Presses an action's key and lets it go. Like those below, it resolves once any answer has had time to come back. */
    press(action: Lookup<"action", string>): Promise<void>;
    /** Presses an action's key and keeps it down, so that one with `repeat` acts again and again. */
    hold(action: Lookup<"action", string>): Promise<void>;
    /** Lets it go. */
    release(action: Lookup<"action", string>): Promise<void>;
    /** Presses a button of an open panel, in any tab. One without a label goes by its icon. It fails if there is none, or it is disabled. */
    click(label: string, where?: Whereabouts): Promise<void>;
    /** Types into a field of an open panel, and presses Enter. */
    type(label: string, text: string, where?: Whereabouts): Promise<void>;
    /** Moves a slider of an open panel. */
    slide(label: string, value: number, where?: Whereabouts): Promise<void>;
    /** Closes an open panel. */
    closePanel(name: string): Promise<void>;
    /** Presses a slot of the hotbar, from 1 to 10. */
    useSlot(slot: number): Promise<void>;
    /** Puts down what they have been asked to place, or with nothing gives up. */
    place(goal?: Goal, options?: { yaw?: number }): Promise<void>;
    /** Uses what they are being offered. It fails if that is nothing. */
    interact(): Promise<void>;
    /** Answers the open dialogue, or with nothing closes it. */
    choose(choice?: string): Promise<void>;
    /** Types a line or a `/command` into the chat. */
    say(text: string): Promise<void>;
    /** Starts talking to those nearby, or to their party, and goes on until `stopTalking`. */
    talk(to?: "nearby" | "party"): Promise<void>;
    /** They fall silent. */
    stopTalking(): Promise<void>;
    /** The names of those whose voices reach them now, each with its volume from 0 to 1. */
    readonly hearing: Record<string, number>;
    /** Sends a message, as the client script would. */
    send<N extends keyof Messages>(name: N, message: Messages[N]): Promise<void>;
    /** Accepts an invitation to a friend's party. */
    joinParty(friend: TestPlayer): Promise<void>;
    /** Closes their page. */
    leave(): Promise<void>;
    /** Cuts their connection, so that the map waits for them. `world.join` with their name brings them back. */
    loseConnection(): Promise<void>;
  }

  /** Says which of several controls with one label is meant. */
  export interface Whereabouts {
    /** The name of its panel. */
    panel?: string;
    /** A text in its row, or the label of its tab. */
    beside?: string;
  }

  /** A panel, as a player reads it. */
  export interface TestPanel {
    /** Empty if it has none. */
    readonly title: string;
    /** Every text, label and count in it, in all its tabs, each on a line of its own. */
    readonly text: string;
    /** In their order. */
    readonly buttons: TestButton[];
    /** Those of its fields, sliders and bars, by label. */
    readonly values: Record<string, number | string>;
  }

  /** A button, or a slot of the hotbar. */
  export interface TestButton {
    /** Its text. */
    readonly label: string;
    /** The icon's name. */
    readonly icon: string | undefined;
    /** The number in its corner. */
    readonly count: number | undefined;
    /** Its second line. */
    readonly detail: string | undefined;
    /** It cannot be pressed. */
    readonly isDisabled: boolean;
    /** It is marked. */
    readonly isSelected: boolean;
  }

  /** An entity as one player sees it. It stays up to date, and keeps its last state once it is out of view. */
  export interface Seen<K extends Kind = Kind> {
    /** Unique in its map. */
    readonly id: number;
    /** Its kind's name. */
    readonly kind: K;
    /** Empty for most that are not players. */
    readonly name: string;
    /** Whether it is still in view. */
    readonly exists: boolean;
    /** Of its feet. */
    readonly position: Vector;
    /** In metres a second. */
    readonly velocity: Vector;
    /** In degrees. */
    readonly yaw: number;
    /** Those that this player may know. */
    readonly fields: Fields<K>;
    /** Undefined if its kind has none. */
    readonly health: number | undefined;
    /** What a script has set. */
    readonly label: string | undefined;
    /** Likewise. */
    readonly prompt: string | undefined;
    /** The last clip that a script played on it. */
    readonly clip: string | undefined;
    /** Whether it is drawn. */
    readonly isVisible: boolean;
    /** The colour that it has been given, as `#rrggbb`. */
    readonly tint: string | undefined;
    /** The items attached to it. */
    readonly items: string[];
  }

  /** Lists are oldest first, and last across maps. */
  export interface TestScreen {
    /** Their texts. */
    readonly toasts: string[];
    /** Lines from scripts and from the server, and players' as `Ann: hello`, or outside the world's channel as `(team) Ann: hello`. */
    readonly chat: string[];
    /** Their names. */
    readonly sounds: string[];
    /** Their names. */
    readonly effects: string[];
    /** Those sent to the client script. */
    readonly messages: { name: string; message: unknown }[];
    /** Its text. */
    readonly objective: string | undefined;
    /** Values by label. */
    readonly counters: Record<string, number | string>;
    /** Values by label. */
    readonly bars: Record<string, number>;
    /** Places by label. */
    readonly markers: Record<string, Vector>;
    /** Rows by title. */
    readonly scoreboards: Record<string, (string | number)[][]>;
    /** The open ones, by name. */
    readonly panels: Record<string, TestPanel>;
    /** Its slots. An empty one is undefined. */
    readonly hotbar: (TestButton | undefined)[];
    /** The texts that scripts have put on signs, by name. */
    readonly signs: Record<string, string | undefined>;
    /** The kind that they have been asked to place. */
    readonly placing: Kind | undefined;
    /** The open one. */
    readonly dialogue: { speaker?: string; text: string; choices: string[] } | undefined;
  }

  /** As in Jest and Vitest. */
  export interface Expectation {
    /** Turns the next check round. */
    readonly not: Expectation;
    /** The very same value. */
    toBe(expected: unknown): void;
    /** The same all the way down. */
    toEqual(expected: unknown): void;
    /** Has at least these properties. */
    toMatchObject(expected: object): void;
    /** Not `false`, 0, `""`, `null` or `undefined`. */
    toBeTruthy(): void;
    /** As `if` would not take it. */
    toBeFalsy(): void;
    /** Anything but undefined. */
    toBeDefined(): void;
    /** Is `undefined`. */
    toBeUndefined(): void;
    /** > */
    toBeGreaterThan(limit: number): void;
    /** ≥ */
    toBeGreaterThanOrEqual(limit: number): void;
    /** < */
    toBeLessThan(limit: number): void;
    /** ≤ */
    toBeLessThanOrEqual(limit: number): void;
    /** The same to so many decimal `digits` (2). */
    toBeCloseTo(expected: number, digits?: number): void;
    /** A list has the item, or a text has the part. */
    toContain(part: unknown): void;
    /** A text matches. */
    toMatch(pattern: RegExp | string): void;
    /** Of a list or a text. */
    toHaveLength(length: number): void;
  }
}
