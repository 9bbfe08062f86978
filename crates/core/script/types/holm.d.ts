/** For a map's script, and the world's. They run on the server. Units are metres, seconds and degrees. */
declare module "holm" {
  /** `world.d.ts` fills this in from your TOML files. */
  export interface Declared {}
  export type Lookup<Key extends string, Fallback> = Declared extends Record<Key, infer Found> ? Found : Fallback;
  export type Kinds = Lookup<"kinds", Record<string, Record<string, number | string | boolean>>>;
  export type Kind = keyof Kinds & string;
  export type Tag = Lookup<"tag", string>;
  export type Clip<K> = K extends keyof Clips ? Clips[K] : never;
  export type Clips = Lookup<"clips", Record<string, string>>;
  export type Fields<K> = K extends keyof Kinds ? Kinds[K] : never;
  export type Messages = Lookup<"messages", Record<string, unknown>>;
  export type Collections = Lookup<"collections", Record<string, object>>;
  export type Params = Lookup<"params", Record<string, unknown>>;
  export type Frozen<T> = T extends object ? { readonly [Key in keyof T]: Frozen<T[Key]> } : T;

  /** `[x, y, z]`. Y is up. */
  export type Vector = readonly [number, number, number];
  /** `[x, z]` on the ground (in a side view `[x, y]`), `[x, y, z]`, where an entity is, or anywhere in an area. */
  export type Place = readonly [number, number] | Vector | Entity | Area;
  /** What every `on…` function and timer returns. Call it to stop. */
  export type Cancel = () => void;
  /** A place aboard a ship or a vehicle. The helm is any driver's seat. */
  export type Post = "deck" | "helm" | "guns" | "seat";

  /** The map that this script runs in. Each instance of a map runs its own copy of the script. */
  export const map: GameMap;
  /** The saved data that all maps share. */
  export const world: World;
  /** Arithmetic on vectors. */
  export const vec: Vectors;
  /** Runs a function once, after a time on the map's clock. */
  export function after(seconds: number, handler: () => unknown): Cancel;
  /** Runs a function again and again, at most once a tick. */
  export function every(seconds: number, handler: () => unknown): Cancel;
  /** For `await wait(2)`. */
  export function wait(seconds: number): Promise<void>;
  /** The present day in a time zone such as `"Europe/Paris"` (UTC). A day `startsAt` this hour (0). */
  export function today(zone?: string, options?: { startsAt?: number }): Day;

  /** Its `data` is that of `[data.map]`. What it shows, everyone in it sees, latecomers too. */
  export interface GameMap extends Screen, Shared<Lookup<"mapData", object>> {
    /** Its file's name without `.toml`. */
    readonly id: Lookup<"map", string>;
    /** Seconds since this script started. The clock stands still while the map is empty. */
    readonly time: number;
    /** The time of day, from 0 to 24. The sun is up from 6 to 18. */
    readonly hour: number;
    /** In order of arrival, without the spectators. */
    readonly players: Player[];
    /** Those who only watch. */
    readonly spectators: Player[];
    /** This copy of the map. */
    readonly instance: Instance;
    /** While this is true, newcomers go to another instance, or are turned away if there can be none. */
    isLocked: boolean;
    /** An `[[area]]` of this map, or a `[[portal]]` that has a name. */
    area(name: Lookup<"area", string>): Area;
    /** The areas that have a tag. */
    areas(tag: Tag): Area[];
    /** The entity with this name, which is never a player. It throws if there is none, unless it is one from the map's file that has been removed. Then it is undefined. */
    find(name: string): Entity;
    /** The entities that have a tag, oldest first. */
    tagged(tag: string): Entity[];
    /** Makes an entity of any kind fly from a point. It is removed once `onCollide` has heard what it met. */
    launch<K extends Kind>(kind: K, from: Vector, velocity: Vector, options?: LaunchOptions): Entity<K>;
    /** Makes an entity. */
    spawn<K extends Kind>(kind: K, at: Place, options?: SpawnOptions): Entity<K>;
    /** Whether an entity of this kind would stand at a place, with ground under it and nothing solid in its way. */
    fits(kind: Kind, at: Place, options?: { yaw?: number }): boolean;
    /** Sends players to one instance of a map. Either all get places and it resolves to true, or all stay and it is for you to tell them. */
    travel(players: readonly Player[], map: Lookup<"map", string>, options?: TravelOptions): Promise<boolean>;
    /** Every entity, or every one of a kind. */
    entities<K extends Kind = Kind>(kind?: K): Of<K>[];
    /** Those within a distance, nearest first. An entity is not near itself. */
    nearby<K extends Kind = Kind>(at: Place, metres: number, kind?: K): Of<K>[];
    /** The first body or solid thing along a ray. */
    ray(from: Vector, direction: Vector, options?: RayOptions): Hit | undefined;
    /** A player has come in. After a reload, it runs again for everyone. */
    onJoin(handler: (player: Player) => unknown): Cancel;
    /** Someone has come in to watch. `onJoin` and `onLeave` do not run for them unless they later play. */
    onSpectate(handler: (player: Player) => unknown): Cancel;
    /** A player is about to go, to another map or out of the world. Their data can still be changed. */
    onLeave(handler: (player: Player) => unknown): Cancel;
    /** A player's connection has gone, and the map is waiting for them. */
    onAway(handler: (player: Player) => unknown): Cancel;
    /** A player who was away is connected again. If they stay away, `onLeave` runs instead. */
    onReturn(handler: (player: Player) => unknown): Cancel;
    /** A player has pressed the key or button of one of the world's `[actions]`. */
    onAction(name: Lookup<"action", string>, handler: (player: Player, aim: Aim) => unknown): Cancel;
    /** They have let go of it, after holding it for so many seconds. That also happens when their connection is lost. */
    onRelease(name: Lookup<"action", string>, handler: (player: Player, aim: Aim, seconds: number) => unknown): Cancel;
    /** A player has used an entity of this kind or tag that has a `prompt`. */
    onInteract<K extends Kind | Tag>(kind: K, handler: (player: Player, entity: Matching<K>) => unknown): Cancel;
    /** A player has run into an entity of this kind or tag, which must be solid, be scenery or have `touch = true`. */
    onTouch<K extends Kind | Tag>(kind: K, handler: (player: Player, entity: Matching<K>) => unknown): Cancel;
    /** A body or a projectile of this kind or tag has met something. */
    onCollide<K extends Kind | Tag>(kind: K, handler: (entity: Matching<K>, ...met: Met) => unknown): Cancel;
    /** A player has come into any area with this tag. */
    onEnter(tag: Tag, handler: (player: Player, area: Area) => unknown): Cancel;
    /** A player has gone out of any area with this tag. */
    onExit(tag: Tag, handler: (player: Player, area: Area) => unknown): Cancel;
    /** A player has got into a seat or a vehicle, or onto a ship or a gun. */
    onBoard(handler: (player: Player, carrier: Entity) => unknown): Cancel;
    /** A player has got out or off again, unless that is because it has been removed. */
    onAlight(handler: (player: Player, carrier: Entity) => unknown): Cancel;
    /** Something has fallen below the map's `fall_height`, and has been put back at its home. */
    onFall(handler: (entity: Entity) => unknown): Cancel;
    /** Something has taken damage. */
    onHit(handler: (victim: Entity, amount: number, by: Entity | undefined) => unknown): Cancel;
    /** Something has run out of health. */
    onDeath(handler: (victim: Entity, by: Entity | undefined) => unknown): Cancel;
    /** Something has respawned. */
    onRespawn(handler: (entity: Entity) => unknown): Cancel;
    /** A player has typed `/name text` in the chat. */
    onCommand(name: string, handler: (player: Player, text: string) => unknown): Cancel;
    /** A player's client script has sent one of the world's `[messages]`. It has the declared shape. */
    onMessage<N extends keyof Messages>(name: N, handler: (player: Player, message: Messages[N]) => unknown): Cancel;
    /** A player's party has gained or lost a member, or they are in another. */
    onParty(handler: (player: Player) => unknown): Cancel;
  }
  export type Of<K extends Kind> = K extends "player" ? Player : Entity<K>;
  export type Matching<K> = K extends Kind ? Of<K> : Entity;
  export type Met = [other: Entity | undefined, collision: Collision];

  /** Anything in a map that moves or can change, players included. Once it is gone, only `exists`, `id`, `kind` and `name` work. */
  export interface Entity<K extends Kind = Kind> {
    /** Unique in its map, and the same as in `window.holm`. */
    readonly id: number;
    /** Its kind's name in `world.toml`. */
    readonly kind: K;
    /** A player's name, or the one that it was spawned with. */
    readonly name: string;
    /** False once it has been removed or has left the map. Check it after an `await`. */
    readonly exists: boolean;
    /** Of its feet. For a box it is the middle, and for a prop the model's origin. */
    readonly position: Vector;
    /** In metres a second. */
    readonly velocity: Vector;
    /** The way it faces: 0 is +Z and 90 is +X. */
    yaw: number;
    /** Degrees about X, Y and Z, as a prop's `pitch`, `yaw` and `roll`. Characters and vehicles cannot be tilted. */
    rotation: Vector;
    /** Multiplies its size, and what it collides with. Set it to one number, or to `[x, y, z]`. */
    get scale(): Vector;
    /** Likewise. */
    set scale(scale: Vector | number);
    /** Whether it is drawn. */
    isVisible: boolean;
    /** Whether it blocks. Scenery, solid kinds, bodies and vehicles can. One that does not can still be touched. */
    isSolid: boolean;
    /** Those of its kind, and those that it was placed or spawned with. */
    readonly tags: readonly string[];
    /** Whether it is saved with its map or instance. */
    readonly isSaved: boolean;
    /** What it is attached to. */
    readonly parent: Entity | undefined;
    /** Its kind's `fields`. A change is sent to those who may know it. */
    readonly fields: Fields<K>;
    /** Shown over its head in place of its name. */
    label: string | undefined;
    /** While this is set, a player nearby is offered it and can interact. */
    prompt: string | undefined;
    /** A colour such as `"#d94f30"` or `"gold"`. A kind with a `model` needs a `tint` material. */
    tint: string | undefined;
    /** A frozen entity cannot walk, jump or dash. It still falls, and can be knocked. */
    isFrozen: boolean;
    /** The ship, vehicle, gun or seat that a player is aboard. */
    readonly carrier: Entity | undefined;
    /** Where on their `carrier` a player is. */
    readonly post: Post | undefined;
    /** The players who are aboard it. */
    readonly crew: Player[];
    /** Whether it is in water too deep to stand in. */
    readonly isSwimming: boolean;
    /** From 0 to `maxHealth`. Setting it raises no hit. On a kind without `health`, it throws. */
    health: number;
    /** Starts as its kind's `health`. */
    maxHealth: number;
    /** The dead cannot move, act, be hit or be healed. */
    readonly isDead: boolean;
    /** For `if (entity.isPlayer()) entity.toast("…")`. */
    isPlayer(): this is Player;
    /** In a straight line. */
    distanceTo(place: Place): number;
    /** Turns it to face a place. */
    lookAt(place: Place): void;
    /** Puts it somewhere else in this map, where there is room. */
    teleport(to: Place, options?: { yaw?: number }): void;
    /** Gives it a [light](looks.md#lights) in place of its own. With false it has none, and with nothing it has its own again. */
    setLight(light?: Light | false): void;
    /** Glides it to a place, carrying whoever stands on it. Resolves to true on arrival, or to false if it is moved in another way first. */
    moveTo(place: Place, options?: GlideOptions): Promise<boolean>;
    /** Likewise turns it, to a yaw or to a `rotation`. Angles do not wrap, so 720 from 0 is two turns. */
    turnTo(rotation: number | Vector, options?: GlideOptions): Promise<boolean>;
    /** Fixes it to another entity, at an `offset` and a `rotation` in that one's own space. Without either, it stays as it is now. */
    attachTo(parent: Entity, options?: { offset?: Vector; rotation?: Vector }): void;
    /** Puts a player on a ship, in a vehicle or a seat, or at a gun, from wherever they are. If their post is taken, they get the deck or another seat. `teleport` takes them off. A character is only attached to the seat, and plays its clip for sitting. */
    board(carrier: Entity, post?: Post): void;
    /** Frees it from its parent, and throws it if there is a velocity. Removing the parent frees it too. */
    release(velocity?: Vector): void;
    /** Stops drawing a node of its model, and all that is under that node. */
    hideNode(name: string): void;
    /** Draws it again. */
    showNode(name: string): void;
    /** Gives a body an impulse in newton-seconds, at its middle or `at` a point. */
    push(impulse: Vector, options?: { at?: Vector }): void;
    /** Joins a body to an entity or to a fixed place. */
    joinTo(other: Place, joint: Joint): Cancel;
    /** Sets where it respawns, returns to after a fall, and wanders about. */
    setHome(home: Place, options?: { yaw?: number }): void;
    /** Takes it out of the map. Players cannot be removed. */
    remove(): void;
    /** Takes health away. Handlers for the hit and any death run after the present one. */
    damage(amount: number, by?: Entity): void;
    /** Brings it to life with all its health, at home or at a place. */
    respawn(at?: Place): void;
    /** Throws it with a velocity. Its controls lose most of their grip for 0.3 s. A player in a seat stays there. */
    knock(velocity: Vector): void;
    /** Makes it move as its kind does, but for these changes. With none, it is back to normal. It stays predicted. */
    setMovement(changes?: Movement): void;
    /** Multiplies its movement, on top of `setMovement` and of other such calls, until it is cancelled or for `seconds`. */
    modifyMovement(factors: MovementFactors, options?: { seconds?: number }): Cancel;
    /** Plays one of its kind's clips over its walking. */
    play(clip: Clip<K>, options?: PlayOptions): void;
    /** Ends a clip that loops or holds. */
    stopPlaying(): void;
    /** Puts one of the world's `[items]` on a bone: the item's own, unless another is named. On a ship, a vehicle or a solid thing, it keeps to where that node rests. */
    attach(item: Lookup<"item", string>, bone?: string): void;
    /** Takes an item off, if it is on. */
    detach(item: Lookup<"item", string>): void;
    /** Walks round obstacles to a place. Resolves to whether it got there; if it is removed first, the wait is cancelled. */
    walkTo(place: Place, options?: { run?: boolean }): Promise<boolean>;
    /** Walks from place to place for ever, resting `pause` seconds at each. */
    patrol(stops: Place[], options?: { pause?: number; run?: boolean }): void;
    /** Keeps `distance` (2) from an entity, or from the nearest of a kind, while that is `within` (50) metres. */
    follow(leader: Entity | Kind, options?: { distance?: number; within?: number }): void;
    /** Runs from an entity or a kind while that is `within` (50) metres. This comes before all else. */
    flee(threat: Entity | Kind, options?: { within?: number }): void;
    /** Strolls about its home when it has nothing else to do. The options are those of a kind's `wander`. */
    wander(options?: { every?: number; rest?: number; range?: number }): void;
    /** Ends all of its walking, following, fleeing, wandering and gliding, and a platform's path. */
    stop(): void;
    /** A player has used this one. It needs a `prompt`. */
    onInteract(handler: (player: Player) => unknown): Cancel;
    /** A player has run into this one. */
    onTouch(handler: (player: Player) => unknown): Cancel;
    /** This body or projectile has met something. */
    onCollide(handler: (...met: Met) => unknown): Cancel;
    /** This one has taken damage. */
    onHit(handler: (amount: number, by: Entity | undefined) => unknown): Cancel;
    /** This one has run out of health. */
    onDeath(handler: (by: Entity | undefined) => unknown): Cancel;
  }

  /** What it shows, this player alone sees, in place of anything of the map's with the same label. */
  export interface Player extends Entity<"player">, Screen {
    /** The same in every map and on every visit. Use it as a key in saved data. It works after they have left. */
    readonly account: string;
    /** That of `[data.player]`. Read and change it like any object. */
    readonly data: Lookup<"playerData", object>;
    /** Everyone has one, if only of themselves. */
    readonly party: Party;
    /** Whom their team chat reaches. A queue or `travel` may have set it. */
    team: string | undefined;
    /** Decides whom they hear and who hears them, in a world with `voice = true`. Each call replaces the last, until they leave the map. */
    setVoice(options?: VoiceOptions): void;
    /** A spectator flies about unseen, and cannot act, place or be noticed. They keep their panels, but not the map's hotbar. */
    isSpectator: boolean;
    /** Whether their connection has gone, and the map is waiting for them. The map's `wait_for_return` says how long. */
    readonly isAway: boolean;
    /** The queue that they are waiting in. */
    readonly queued: Lookup<"queue", string> | undefined;
    /** Sends them to another map: to one of its areas, or to its start. They leave once their page has loaded it. */
    travel(map: Lookup<"map", string>, area?: Lookup<"area", string>): void;
    /** As `map.travel`, for them alone. */
    travel(map: Lookup<"map", string>, options: TravelOptions): Promise<boolean>;
    /** Puts them in one of `[queues]`, with all of their party who are in this map. Resolves to true once they are on their way to a match, or to false if any of them leaves first. */
    queue(name: Lookup<"queue", string>, options?: QueueOptions): Promise<boolean>;
    /** Takes them, and whoever queued with them, out of their queue. */
    leaveQueue(): void;
    /** Whether they are being shown a panel of this name. */
    hasPanel(name: string): boolean;
    /** Whether they are holding down an action's key. */
    isHolding(action: Lookup<"action", string>): boolean;
    /** Shows a dialogue. Resolves to the choice, or to undefined if it is closed or replaced, or if they walk off; if they leave, the wait is cancelled. */
    ask<const C extends string>(text: string, choices?: C[], options?: AskOptions): Promise<C | undefined>;
    /** Lets them choose a free place for a kind, with a ghost that follows their pointer. Resolves to undefined if they give up. Spawn the thing yourself. */
    place(kind: Kind, options?: PlaceOptions): Promise<Placement | undefined>;
    /** Ends that, as if they had given up. */
    stopPlacing(): void;
  }

  /** Its `data` is that of `[data.party]`. */
  export interface Party extends Shared<Lookup<"partyData", object>> {
    /** The same in every map. */
    readonly id: string;
    /** Wherever they are. The founder, who leads, is first unless they are away. */
    readonly members: readonly { readonly account: string; readonly name: string }[];
    /** The members who are in this map. */
    readonly players: Player[];
  }

  /** Saved data that several maps may change at once. */
  export interface Shared<Data> {
    /** Read-only. */
    readonly data: Frozen<Data>;
    /** Changes the data, together with all else that the handler changes. `change` runs again if another map got in first, so it must change nothing but this data and `player.data`. Resolves to its last result. If it throws, the handler is undone and the promise is rejected. */
    update<Result>(change: (data: Data) => Result): Promise<Result>;
  }

  /** Its `data` is that of `[data.world]`. */
  export interface World extends Shared<Lookup<"worldData", object>> {
    /** The data of any player, whether they are here, elsewhere or away. */
    readonly players: Accounts;
    /** One of `[collections]`. */
    collection<Name extends keyof Collections & string>(name: Name): Collection<Collections[Name]>;
    /** One of `[leaderboards]`. */
    leaderboard(name: Lookup<"leaderboard", string>): Leaderboard;
    /** The running instances on every node, the fullest first. */
    instances(filter?: InstanceFilter): Promise<readonly InstanceListing[]>;
    /** Sends one of `[messages]` to every running instance that listens for it, this one too, or only to those of a `map` or to one `instance`. */
    send<N extends keyof Messages>(name: N, message: Messages[N], to?: Recipients): void;
    /** A map has sent a message with `world.send`. Players cannot send these. */
    onMessage<N extends keyof Messages>(name: N, handler: (message: Messages[N], from: Sender) => unknown): Cancel;
    /** Stands for one of the world's `secrets` in the URL, headers or body of a `fetch`. It cannot be shown or saved. */
    secret(name: Lookup<"secret", string>): string;
    /** One of `[webhooks]` has been called with a valid signature. It runs once for each event, in one instance of the webhook's map. */
    onWebhook(name: Lookup<"webhook", string>, handler: (call: WebhookCall) => unknown): Cancel;
  }

  /** One running copy of a map. Its `data` is that of `[data.instance]`, which needs a key or a map with only one instance. */
  export interface Instance extends Shared<Lookup<"instanceData", object>> {
    /** Unique among those that are running. */
    readonly id: string;
    /** Six letters and digits that players can tell each other. */
    readonly code: string;
    /** What it is saved under, such as its owner's account. */
    readonly key: string | undefined;
    /** The world's `[params]`, as they were given when it was started. */
    readonly params: Frozen<Params>;
    /** The queue that formed it. */
    readonly queue: Lookup<"queue", string> | undefined;
    /** The mode that its players queued for, or an empty text. */
    readonly mode: string;
    /** What it says of itself in `world.instances`, in up to 200 characters. */
    label: string;
    /** Resolves to true once all who were sent to start it are here, or to false after `seconds` (30). */
    gathered(options?: { seconds?: number }): Promise<boolean>;
  }

  /** An instance, as `world.instances` lists it. */
  export interface InstanceListing {
    /** For `travel`. */
    readonly id: string;
    /** Its map. */
    readonly map: Lookup<"map", string>;
    /** Its join code. */
    readonly code: string;
    /** Undefined if it has none. */
    readonly key: string | undefined;
    /** What it was started with. */
    readonly params: Frozen<Params>;
    /** The queue that formed it. */
    readonly queue: Lookup<"queue", string> | undefined;
    /** What its script has set. */
    readonly label: string;
    /** Those who are in it or on their way. */
    readonly players: number;
    /** The most that it takes. */
    readonly maxPlayers: number;
    /** Those who only watch. */
    readonly spectators: number;
    /** A locked one takes only spectators. */
    readonly isLocked: boolean;
  }

  /** For `world.instances`. */
  export interface InstanceFilter {
    /** Only those of this map. */
    map?: Lookup<"map", string>;
    /** Only the one with this join code, in any letter case. */
    code?: string;
    /** Only those with this key. */
    key?: string;
    /** At most this many (100), up to 1,000. */
    limit?: number;
  }

  /** For `travel`. Without `fresh`, `params`, `key` or `instance`, the map's `instances` chooses as usual. */
  export interface TravelOptions {
    /** Where they arrive (the start). */
    area?: Lookup<"area", string>;
    /** Starts a new instance, which nobody else is sent to by chance. */
    fresh?: boolean;
    /** The `[params]` of an instance that is started. Without a `key`, they imply `fresh`. */
    params?: Partial<Params>;
    /** Goes to the instance with this key, of up to 100 characters, and starts it if it is not running. */
    key?: string;
    /** Goes to the running instance with this id. */
    instance?: string;
    /** The travellers by the names of their teams. */
    teams?: Record<string, readonly Player[]>;
    /** They arrive as spectators, who take no place and pass a lock. */
    spectate?: boolean;
  }

  /** For `player.queue`. */
  export interface QueueOptions {
    /** Only those who give the same text are matched. */
    mode?: string;
    /** Those with near ratings are matched first (0). For a party, give that of the whole party. */
    rating?: number;
  }

  /** For `world.send`. */
  export interface Recipients {
    /** Only the instances of this map. */
    map?: Lookup<"map", string>;
    /** Only the instance with this id. */
    instance?: string;
  }

  /** Where a message between maps came from. */
  export interface Sender {
    /** Its map. */
    readonly map: Lookup<"map", string>;
    /** The id of its instance. */
    readonly instance: string;
  }

  /** What a webhook was sent. */
  export interface WebhookCall {
    /** As text. */
    readonly body: string;
    /** The same, parsed. It throws if that is not JSON. */
    // biome-ignore lint/suspicious/noExplicitAny: as `Response.json` has it
    json(): any;
  }

  /** What `today` gives. */
  export interface Day {
    /** As in `"2030-01-31"`. */
    readonly date: string;
    /** The count of days since 1970, so yesterday's is one less. */
    readonly number: number;
    /** From 1 for Monday to 7. */
    readonly weekday: number;
    /** The time on that zone's clocks, from 0 to 24. */
    readonly hour: number;
    /** Until the next day starts. */
    readonly secondsLeft: number;
  }

  /** For `entity.setLight`. */
  export interface Light {
    /** A colour such as `"gold"` (warm white). */
    colour?: string;
    /** At 10, the default, it is about as bright as the sun from 2 m away. */
    intensity?: number;
    /** It lights nothing further off than this, up to 60 m. */
    range?: number;
    /** Makes it a spot, whose cone is this many degrees across. */
    angle?: number;
    /** The way that a spot shines, in the entity's own space (ahead). */
    direction?: Vector;
    /** Where it is, from the entity's position (its middle). */
    offset?: Vector;
    /** How much it wavers, from 0 to 1. */
    flicker?: number;
  }

  /** For `sign`. What is left out is as the map has it. */
  export interface SignChange {
    /** Up to 2,000 characters. */
    text?: string;
    /** One of `[client.pictures]`. */
    picture?: string;
    /** An `https://` address, or an empty text for none. */
    link?: string;
    /** That of its text. */
    colour?: string;
    /** The colour of its board. */
    background?: string;
    /** Whether its video plays (true). */
    isPlaying?: boolean;
  }

  /** For `player.ask`. */
  export interface AskOptions {
    /** Shown above the text. */
    speaker?: string;
    /** It closes once they have gone this many metres (5) from where it opened, or from whatever they had just used. `Infinity` keeps it open. */
    within?: number;
  }

  /** For `player.place`. */
  export interface PlaceOptions {
    /** The place snaps to multiples of this many metres (0, for none). */
    grid?: number;
    /** Each turn is by this many degrees (90). With 0 it cannot be turned. */
    turn?: number;
    /** How it faces at first (0). */
    yaw?: number;
    /** It must lie wholly in this area, as seen from above. */
    area?: Area;
    /** It must be this near to the player (20). */
    reach?: number;
  }

  /** Where a player has placed something. The server has checked it. */
  export interface Placement {
    /** The middle of its base. */
    readonly position: Vector;
    /** In degrees. */
    readonly yaw: number;
  }

  /** A window on a player's screen. */
  export interface Panel {
    /** Shown at its top. */
    title?: string;
    /** Its parts, from top to bottom. */
    items: readonly Part[];
    /** One in the `"centre"` frees the mouse and takes the gamepad. One at a side stays up while they play. */
    place?: "centre" | "left" | "right";
    /** Whether the player can close it (true in the centre). */
    canClose?: boolean;
    /** It closes when they walk off from this entity or place. */
    near?: Place;
    /** The player has closed it, or walked off. */
    onClose?: () => unknown;
    /** A CSS class, for the world's own style. Any part can have one too. */
    class?: string;
  }

  /** A part of a panel. A plain text will do. `false` and `undefined` are left out, so `isRich && { … }` works. */
  export type Part =
    | string
    | false
    | undefined
    | null
    | ((Text | Picture | Button | Field | Slider | Bar | Group | Tabs) & { class?: string });
  /** The name of one of `[items]`, of a kind, or of one of `[client.pictures]`, or an emoji. A model is drawn as a picture. */
  export type Icon = string;

  /** A paragraph in a panel. */
  export interface Text {
    /** It may have line breaks. */
    text: string | number;
    /** Larger, or smaller and paler. */
    style?: "heading" | "quiet";
    /** A colour such as `"gold"`. */
    colour?: string;
  }

  /** An icon in a panel that cannot be pressed. */
  export interface Picture {
    /** What it shows. */
    icon: Icon;
    /** Shown beside it, or in a grid under it. */
    label?: string;
    /** Shown in its corner. */
    count?: number;
  }

  /** A button in a panel, or a slot of the hotbar. */
  export interface Button {
    /** Its label. */
    button: string;
    /** Shown with the label. */
    icon?: Icon;
    /** Shown in its corner. */
    count?: number;
    /** A second line, such as a price. */
    detail?: string;
    /** It cannot be pressed. */
    isDisabled?: boolean;
    /** It is marked. */
    isSelected?: boolean;
    /** Each click of a double click acts. */
    repeats?: boolean;
    /** A press counts only while the panel has a button with the same id. Without one, its texts and those of its row must be the same. */
    id?: string | number;
    /** The player has pressed it. */
    onPress: () => unknown;
  }

  /** A line for the player to type in. */
  export interface Field {
    /** Its label. */
    field: string;
    /** What it holds at first. A new value replaces what was typed. */
    value?: string;
    /** Shown while it is empty. */
    placeholder?: string;
    /** The most characters (100), up to 300. */
    maxLength?: number;
    /** They have changed it, and have left it or pressed Enter. */
    onChange?: (text: string) => unknown;
    /** They have pressed Enter in it. */
    onSubmit?: (text: string) => unknown;
  }

  /** A number for the player to choose. */
  export interface Slider {
    /** Its label. */
    slider: string;
    /** Where it stands (`min`). */
    value?: number;
    /** The least (0). */
    min?: number;
    /** The most. */
    max: number;
    /** The gap between two values (1). */
    step?: number;
    /** They have moved it, and let go. The value is within the range, and on a step. */
    onChange: (value: number) => unknown;
  }

  /** A gauge in a panel. */
  export interface Bar {
    /** Its label. */
    bar: string;
    /** From 0 to `max`. */
    value: number;
    /** Where it is full (1). */
    max?: number;
    /** A colour such as `"gold"`. */
    colour?: string;
  }

  /** Parts side by side, one under another with lines between, or in square cells. A grid has as many `columns` as fit. */
  export type Group =
    { row: readonly Part[] } | { list: readonly Part[] } | { grid: readonly Part[]; columns?: number };

  /** Pages, of which the player sees one at a time. */
  export interface Tabs {
    /** The parts of each page, by its label. */
    tabs: Record<string, readonly Part[]>;
  }

  /** A value, or a function that Holm calls again and again to keep it up to date. While that gives undefined, nothing is shown. */
  export type Live<T> = T | ((player: Player) => T | undefined) | undefined;

  /** The type of `world.players`. */
  export interface Accounts {
    /** A read-only copy of a player's data, or undefined if there is no such account. */
    get(account: string): Promise<Frozen<Lookup<"playerData", object>> | undefined>;
    /** As `world.update`, but `change` runs once the data has been read. It fails if there is no such account. */
    update<Result>(account: string, change: (data: Lookup<"playerData", object>) => Result): Promise<Result>;
  }

  /** Any number of entries, each with a key of up to 100 characters. */
  export interface Collection<Entry> {
    /** A read-only copy of an entry, or undefined if there is none. */
    get(key: string): Promise<Frozen<Entry> | undefined>;
    /** As `world.update`, but `change` runs once the entry has been read. One that is absent starts from its defaults. */
    update<Result>(key: string, change: (entry: Entry) => Result): Promise<Result>;
    /** Removes an entry, together with all else that the handler changes. */
    delete(key: string): Promise<void>;
    /** A page of entries, in the order of their keys. For the next, pass the last key as `after`, until a page is empty. */
    list(options?: ListOptions): Promise<readonly { readonly key: string; readonly data: Frozen<Entry> }[]>;
  }

  /** For `list`. */
  export interface ListOptions {
    /** Only keys that start with this. */
    prefix?: string;
    /** Only keys that come after this. */
    after?: string;
    /** At most this many (100), up to 1,000. A page also ends once it holds 2 MB. */
    limit?: number;
  }

  /** One score for each player: for all time, for each day and for each week. */
  export interface Leaderboard {
    /** Enters a score, together with all else that the handler changes. Resolves to their score for all time. */
    submit(who: Competitor, score: number): Promise<number>;
    /** The best `count` (10), up to 1,000. Among equal scores the earliest comes first. */
    top(count?: number, options?: Period): Promise<readonly Ranking[]>;
    /** Where a player or an account stands, and `of` how many. Undefined if they have no score. */
    rank(who: Competitor | string, options?: Period): Promise<(Ranking & { readonly of: number }) | undefined>;
    /** Takes away their scores for all time, today and this week. */
    remove(who: Competitor | string): Promise<void>;
  }

  /** For `setVoice`. [Voice](voice.md) has examples. */
  export interface VoiceOptions {
    /** Only those in the same room hear them. Everyone starts in the room "main". */
    room?: string;
    /** Up to 16 other rooms that they hear as well. */
    hears?: readonly string[];
    /** How far their voice carries, from 1 to 10,000 m, and 30 by default. With `Infinity` it does not fade. */
    range?: number;
    /** Everyone in the map hears them at full volume, in whatever room. */
    stage?: boolean;
    /** Nobody hears them, not even their party. */
    muted?: boolean;
  }

  /** A player is one. So is anything else that you give an account and a name, such as a team. */
  export interface Competitor {
    /** Whose score it is. */
    readonly account: string;
    /** What the board shows. */
    readonly name: string;
  }

  /** For `top` and `rank`. */
  export interface Period {
    /** Which scores count ("all"). A day starts at midnight UTC, and a week on Monday. */
    period?: "all" | "day" | "week";
    /** How many days or weeks back (0). */
    ago?: number;
  }

  /** One line of a leaderboard. */
  export interface Ranking extends Competitor {
    /** From 1. Equal scores share a rank. */
    readonly rank: number;
    /** The best, the latest or the sum, as the leaderboard's `keep` says. */
    readonly score: number;
  }

  /** What a player, or the whole map, can be shown. Text is never markup. Passing `undefined` takes a thing away. */
  export interface Screen {
    /** A message that fades after `seconds` (3). */
    toast(text: string, options?: { seconds?: number }): void;
    /** A line in the chat. */
    say(text: string): void;
    /** What to do next. */
    objective(text: string | undefined): void;
    /** A label and a value. */
    counter(label: string, value: number | string | undefined): void;
    /** A bar that is full at `max` (1). */
    bar(label: string, value: number | undefined, options?: { max?: number; colour?: string }): void;
    /** A sign with a distance, which keeps to the screen's edge when it is out of sight. It follows an entity in view. With a `pin`, it shows only on the chart, as a disc with those few characters. */
    marker(label: string, at: Place | undefined, options?: { colour?: string; pin?: string }): void;
    /** A table of up to 50 rows. */
    scoreboard(title: string, rows: readonly (readonly (string | number)[])[] | undefined): void;
    /** Changes one of the map's named signs. With undefined, it is as the map has it again. */
    sign(name: string, sign: SignChange | undefined): void;
    /** Shows a [panel](panels.md), in place of any other of that name. */
    panel(name: string, panel: Live<Panel>): void;
    /** Up to ten buttons along the bottom, on the keys 1 to 0. `undefined` is an empty slot. */
    hotbar(slots: Live<readonly (Button | false | undefined)[]>): void;
    /** Plays one of the world's `[sounds]`, from a place or from nowhere. */
    sound(name: Lookup<"sound", string>, options?: { at?: Place; volume?: number; pitch?: number }): void;
    /** Shows one of the world's `[effects]`. With `to`, the particles fly there. */
    effect(name: Lookup<"effect", string>, at: Place, options?: { to?: Place; colour?: string }): void;
    /** Uses another camera than the map's. */
    camera(camera: Camera | undefined): void;
    /** Sends one of the world's `[messages]` to the client script. */
    send<N extends keyof Messages>(name: N, message: Messages[N]): void;
  }

  /** A part of the map. */
  export interface Area {
    /** As in the map's file. */
    readonly name: string;
    /** Of its middle, on the ground or at its floor. */
    readonly position: Vector;
    /** As in the map's file. */
    readonly tags: readonly string[];
    /** Keeps the middle of its floor at an entity, or at an `offset` from it. With undefined, it stays where it then is. */
    attachTo(entity: Entity | undefined, options?: { offset?: Vector }): void;
    /** Whether an entity or a point is in it now. */
    contains(place: Place): boolean;
    /** Those that are in it now. */
    entities<K extends Kind = Kind>(kind?: K): Of<K>[];
    /** A player has come into it, or appeared in it. */
    onEnter(handler: (player: Player) => unknown): Cancel;
    /** Likewise, for an entity of any one kind. */
    onEnter<K extends Kind>(kind: K, handler: (entity: Of<K>) => unknown): Cancel;
    /** A player has gone out of it, or is leaving the map. */
    onLeave(handler: (player: Player) => unknown): Cancel;
    /** Likewise, for an entity of any one kind. One that is removed does not count. */
    onLeave<K extends Kind>(kind: K, handler: (entity: Of<K>) => unknown): Cancel;
  }

  /** Where a player was aiming when they acted. */
  export interface Aim {
    /** Their eyes. */
    readonly from: Vector;
    /** Of length 1. From above it is level, towards the mouse or the way they face. */
    readonly direction: Vector;
    /** Like `map.ray`, but with everyone put back where this player saw them, by up to 0.6 s. Call it before any `await`. */
    hit(options?: RayOptions): Hit | undefined;
    /** What was under their mouse or finger, or else in the middle of their screen, if that is within `reach` of them. Call it before any `await`. */
    pointed(options?: RayOptions): Hit | undefined;
  }

  /** What a ray met. */
  export interface Hit {
    /** Undefined if it met the ground or unnamed scenery. */
    readonly entity: Entity | undefined;
    /** Where. */
    readonly point: Vector;
    /** Out of the surface. */
    readonly normal: Vector;
    /** Along the ray. */
    readonly distance: number;
  }

  /** For `map.ray` and `aim.hit`. */
  export interface RayOptions {
    /** 100 by default, and 1,000 at most. */
    reach?: number;
    /** Makes bodies this much easier to hit. */
    radius?: number;
    /** Passes through the bodies of all other kinds. */
    kind?: Kind;
    /** Passes through this one. An aim always passes through its own player. */
    ignore?: Entity;
  }

  /** For `map.spawn`. */
  export interface SpawnOptions {
    /** Shown over its head. */
    name?: string;
    /** Anywhere within this distance of the place. */
    radius?: number;
    /** Without one, a solid thing faces +Z, and anything else any way. */
    yaw?: number;
    /** Besides those of its kind. */
    tags?: readonly string[];
    /** A player who knows its `owner` fields, and whose party knows its `party` fields. */
    owner?: Player;
    /** Who sees it at all. */
    audience?: "everyone" | "party" | "owner";
    /** With false, one of a kind that has `saved = true` is not saved. */
    saved?: false;
  }

  /** For `map.launch`. */
  export interface LaunchOptions {
    /** It passes through this one, who gets the credit for its damage. */
    by?: Entity;
    /** What it takes from whatever it meets that has health (0). */
    damage?: number;
    /** In m/s² (9.8). With 0 it flies straight. */
    gravity?: number;
    /** The longest that it flies (10), up to 60. */
    seconds?: number;
  }

  /** For `moveTo` and `turnTo`. */
  export interface GlideOptions {
    /** How long it takes (1). */
    seconds?: number;
    /** Whether it starts and stops gently (true). */
    ease?: boolean;
  }

  /** Where and how hard two things met. */
  export interface Collision {
    /** Where. */
    readonly point: Vector;
    /** How fast they were closing. */
    readonly speed: number;
  }

  /** For `joinTo`. Places and axes are in the map's space, as things stand now. */
  export interface Joint {
    /** The four kinds. */
    type: "hinge" | "slider" | "rope" | "spring";
    /** A hinge's pivot (the other end), or where a rope or a spring is tied to this body (its middle). */
    at?: Vector;
    /** What a hinge turns about, or a slider moves along (`[0, 1, 0]`). */
    axis?: Vector;
    /** The least and the most from where it is now: degrees for a hinge, and metres for a slider. */
    limits?: readonly [number, number];
    /** Gives a hinge or a slider a motor, of this many degrees or metres a second. */
    speed?: number;
    /** That of a rope, or of a spring at rest (the present distance). */
    length?: number;
    /** A spring's pull for each metre of stretch, in newtons (30 for each kilogram). */
    stiffness?: number;
    /** How a spring resists motion, in newtons for each m/s (1 for each kilogram). */
    damping?: number;
  }

  /** For `modifyMovement`. Each is a factor from 0 to 100, and the result stays within the limits of a kind's `movement`. */
  export interface MovementFactors {
    /** In every direction. */
    speed?: number;
    /** Likewise. */
    acceleration?: number;
    /** Less is more slippery. */
    friction?: number;
    /** A jump stays as high, but takes longer with less. */
    gravity?: number;
    /** The height of a jump. */
    jump?: number;
  }

  /** For `entity.play`. */
  export interface PlayOptions {
    /** Leaves the legs to their walking. */
    upperBody?: boolean;
    /** At its end it fades out (the default), holds its last pose, or loops. */
    ending?: "fade" | "hold" | "loop";
    /** 2 is twice as fast. */
    rate?: number;
  }

  /** As a kind's `movement` in `world.toml`. */
  export interface Movement {
    /** Forwards. The other directions keep their proportion. */
    speed?: number;
    /** Likewise. */
    acceleration?: number;
    /** In m/s². */
    friction?: number;
    /** In m/s². */
    gravity?: number;
    /** The height of a jump. */
    jump?: number;
    /** 1 gives a double jump. */
    airJumps?: number;
    /** From 0 to 1. */
    airControl?: number;
    /** What running multiplies the speed by. */
    run?: number;
    /** Whether it flies, and does not walk. */
    flies?: boolean;
    /** True gives the usual dash. */
    dash?: boolean | { speed?: number; seconds?: number; cooldown?: number };
  }

  /** As a map's `camera`. */
  export interface Camera {
    /** The four kinds. */
    mode: "third_person" | "first_person" | "top_down" | "fixed";
    /** From the player, for `third_person` and `top_down`. */
    distance?: number;
    /** How steeply `top_down` looks down. */
    pitch?: number;
    /** The way `top_down` faces. At 0, +Z is up the screen and +X to the left. */
    yaw?: number;
    /** Where `fixed` stands. */
    at?: Place;
    /** What `fixed` looks at. Without this it turns to the player. */
    lookAt?: Place;
    /** It follows this entity in place of the player, while that is in their view. */
    follow?: Entity;
  }

  /** The type of `vec`. */
  export interface Vectors {
    /** a + b */
    add(a: Vector, b: Vector): Vector;
    /** a − b */
    sub(a: Vector, b: Vector): Vector;
    /** a × factor */
    scale(a: Vector, factor: number): Vector;
    /** The length of a − b. */
    distance(a: Vector, b: Vector): number;
    /** Of length 1, or zero if the two are the same. */
    direction(from: Vector, to: Vector): Vector;
    /** The level direction that a yaw faces. */
    ahead(yaw: number): Vector;
    /** The yaw that faces along a direction. */
    yaw(direction: Vector): number;
  }
}
