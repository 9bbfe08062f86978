/* tslint:disable */
/* eslint-disable */

export class Core {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Presses the key of one of the world's actions, or lets it go.
     */
    act(action: number, is_down: boolean, yaw: number, pitch: number): void;
    /**
     * Returns the address of the start, velocity and battery of a volley with this aim, or 0 if the player is at no gun.
     */
    aim(yaw: number, elevation: number): number;
    answer(dialogue: number, choice?: number | null): void;
    ask_for_players(filter: string): void;
    can_dash(): boolean;
    can_jump(): boolean;
    /**
     * The corners of the colliders' triangles about a point, relative to it.
     */
    colliders(x: number, y: number, z: number, reach: number): Float32Array;
    dash(): void;
    deafen(is_deaf: boolean): void;
    /**
     * Writes a row for the player and one for each entity in view at [`Self::rows_address`]. Returns how many.
     */
    draw(): number;
    /**
     * Asks to be put into the map that was last loaded.
     */
    enter(now: number): void;
    /**
     * Returns a list of `FieldState`.
     */
    fields_at(place: number): string;
    /**
     * `yaw` is in the carrier's space.
     */
    fire(yaw: number, elevation: number): void;
    greet(name: string, script: string | null | undefined, token: string | null | undefined, avatar: string | null | undefined, map: string | null | undefined, party: string | null | undefined, tab: number, is_passing: boolean, is_resuming: boolean, has_datagrams: boolean): void;
    inspect(is_on: boolean): void;
    /**
     * Interacts with the entity that the last `draw` offered.
     */
    interact(): void;
    invite(name: string): void;
    is_flying(): boolean;
    join_party(code: string): void;
    jump(): void;
    /**
     * Sets the held control that climbs, sinks and drifts, from -1 to 1. It is sent only while it can do something.
     */
    lift(amount: number): void;
    lights_at(place: number): string | undefined;
    /**
     * Returns the height of each point of the terrain's grid.
     */
    load(level: Uint8Array | number[]): Float32Array;
    /**
     * Returns a `Looks`.
     */
    looks_at(place: number): string;
    name_at(place: number): string | undefined;
    constructor();
    /**
     * Where interacting would take the player, if what they are offered is their own carrier.
     */
    next_station(): number | undefined;
    /**
     * The place of what the player could interact with, as of the last `draw`, or -1.
     */
    offered_place(): number;
    /**
     * Returns the point and the normal of the first fixed thing under the pointer, or nothing.
     */
    pick(): Float64Array;
    /**
     * Lowers a box of a kind's size from a point. Returns where it rests, and then 1 if it fits there.
     */
    place(kind: number, x: number, y: number, z: number, yaw: number): Float64Array;
    /**
     * Once the player is in a map, `draw` also writes each of its platforms' position and quaternion here.
     */
    platforms_address(): number;
    /**
     * Sets the ray from the camera through the pointer.
     */
    point(x: number, y: number, z: number, along_x: number, along_y: number, along_z: number): void;
    poll_datagram(now: number): Uint8Array | undefined;
    /**
     * Returns a `CoreEvent`.
     */
    poll_event(): string | undefined;
    poll_frame(): Uint8Array | undefined;
    press(key: number, turn: number, numbers: Float64Array | number[], text: string): void;
    prompt_at(place: number): string | undefined;
    receive(now: number, frame: Uint8Array | number[]): void;
    receive_datagram(now: number, datagram: Uint8Array | number[]): void;
    /**
     * Removes the member with this number. Without one, the player leaves the party.
     */
    remove_from_party(member?: number | null): void;
    rows_address(): number;
    say(text: string): void;
    /**
     * Returns the time on the map's clock.
     */
    seconds(): number;
    send(name: string, json: string): void;
    /**
     * The camera's position is relative to the avatar.
     */
    set_view(distance: number, camera_x: number, camera_z: number): void;
    speak(sequence: number, is_for_party: boolean, opus: Uint8Array | number[]): void;
    station(): number;
    /**
     * Returns a `Stats`.
     */
    stats(): string;
    /**
     * `forward` and `right` run from -1 to 1.
     */
    steer(forward: number, right: number, run: boolean, yaw: number, head_yaw: number, head_pitch: number): void;
    /**
     * Loads a location's colliders. With no bytes, it frees the location.
     */
    stream(location: number, bytes: Uint8Array | number[]): void;
    /**
     * Loads one of the collision meshes that the level lacks. With no bytes, it frees the mesh.
     */
    supply_mesh(index: number, bytes: Uint8Array | number[]): void;
    /**
     * How far a ball can move from a point along a vector, as a share of that vector.
     */
    sweep(x: number, y: number, z: number, along_x: number, along_y: number, along_z: number, radius: number): number;
    update(now: number): void;
}

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_core_free: (a: number, b: number) => void;
    readonly core_act: (a: number, b: number, c: number, d: number, e: number) => void;
    readonly core_aim: (a: number, b: number, c: number) => number;
    readonly core_answer: (a: number, b: number, c: number) => void;
    readonly core_ask_for_players: (a: number, b: number, c: number) => void;
    readonly core_can_dash: (a: number) => number;
    readonly core_can_jump: (a: number) => number;
    readonly core_colliders: (a: number, b: number, c: number, d: number, e: number) => [number, number];
    readonly core_dash: (a: number) => void;
    readonly core_deafen: (a: number, b: number) => void;
    readonly core_draw: (a: number) => number;
    readonly core_enter: (a: number, b: number) => void;
    readonly core_fields_at: (a: number, b: number) => [number, number];
    readonly core_fire: (a: number, b: number, c: number) => void;
    readonly core_greet: (a: number, b: number, c: number, d: number, e: number, f: number, g: number, h: number, i: number, j: number, k: number, l: number, m: number, n: number, o: number, p: number, q: number) => void;
    readonly core_inspect: (a: number, b: number) => void;
    readonly core_interact: (a: number) => void;
    readonly core_invite: (a: number, b: number, c: number) => void;
    readonly core_is_flying: (a: number) => number;
    readonly core_join_party: (a: number, b: number, c: number) => void;
    readonly core_jump: (a: number) => void;
    readonly core_lift: (a: number, b: number) => void;
    readonly core_lights_at: (a: number, b: number) => [number, number];
    readonly core_load: (a: number, b: number, c: number) => [number, number, number, number];
    readonly core_looks_at: (a: number, b: number) => [number, number];
    readonly core_name_at: (a: number, b: number) => [number, number];
    readonly core_new: () => number;
    readonly core_next_station: (a: number) => number;
    readonly core_offered_place: (a: number) => number;
    readonly core_pick: (a: number) => [number, number];
    readonly core_place: (a: number, b: number, c: number, d: number, e: number, f: number) => [number, number];
    readonly core_platforms_address: (a: number) => number;
    readonly core_point: (a: number, b: number, c: number, d: number, e: number, f: number, g: number) => void;
    readonly core_poll_datagram: (a: number, b: number) => [number, number];
    readonly core_poll_event: (a: number) => [number, number];
    readonly core_poll_frame: (a: number) => [number, number];
    readonly core_press: (a: number, b: number, c: number, d: number, e: number, f: number, g: number) => void;
    readonly core_prompt_at: (a: number, b: number) => [number, number];
    readonly core_receive: (a: number, b: number, c: number, d: number) => [number, number];
    readonly core_receive_datagram: (a: number, b: number, c: number, d: number) => [number, number];
    readonly core_remove_from_party: (a: number, b: number, c: number) => void;
    readonly core_rows_address: (a: number) => number;
    readonly core_say: (a: number, b: number, c: number) => void;
    readonly core_seconds: (a: number) => number;
    readonly core_send: (a: number, b: number, c: number, d: number, e: number) => void;
    readonly core_set_view: (a: number, b: number, c: number, d: number) => void;
    readonly core_speak: (a: number, b: number, c: number, d: number, e: number) => void;
    readonly core_station: (a: number) => number;
    readonly core_stats: (a: number) => [number, number];
    readonly core_steer: (a: number, b: number, c: number, d: number, e: number, f: number, g: number) => void;
    readonly core_stream: (a: number, b: number, c: number, d: number) => [number, number];
    readonly core_supply_mesh: (a: number, b: number, c: number, d: number) => [number, number];
    readonly core_sweep: (a: number, b: number, c: number, d: number, e: number, f: number, g: number, h: number) => number;
    readonly core_update: (a: number, b: number) => void;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
