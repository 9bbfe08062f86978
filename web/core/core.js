/* @ts-self-types="./core.d.ts" */

export class Core {
    __destroy_into_raw() {
        const ptr = this.__wbg_ptr;
        this.__wbg_ptr = 0;
        CoreFinalization.unregister(this);
        return ptr;
    }
    free() {
        const ptr = this.__destroy_into_raw();
        wasm.__wbg_core_free(ptr, 0);
    }
    /**
     * Presses the key of one of the world's actions, or lets it go.
     * @param {number} action
     * @param {boolean} is_down
     * @param {number} yaw
     * @param {number} pitch
     */
    act(action, is_down, yaw, pitch) {
        wasm.core_act(this.__wbg_ptr, action, is_down, yaw, pitch);
    }
    /**
     * Returns the address of the start, velocity and battery of a volley with this aim, or 0 if the player is at no gun.
     * @param {number} yaw
     * @param {number} elevation
     * @returns {number}
     */
    aim(yaw, elevation) {
        const ret = wasm.core_aim(this.__wbg_ptr, yaw, elevation);
        return ret >>> 0;
    }
    /**
     * @param {number} dialogue
     * @param {number | null} [choice]
     */
    answer(dialogue, choice) {
        wasm.core_answer(this.__wbg_ptr, dialogue, isLikeNone(choice) ? 0xFFFFFF : choice);
    }
    /**
     * @param {string} filter
     */
    ask_for_players(filter) {
        const ptr0 = passStringToWasm0(filter, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
        const len0 = WASM_VECTOR_LEN;
        wasm.core_ask_for_players(this.__wbg_ptr, ptr0, len0);
    }
    /**
     * @returns {boolean}
     */
    can_dash() {
        const ret = wasm.core_can_dash(this.__wbg_ptr);
        return ret !== 0;
    }
    /**
     * @returns {boolean}
     */
    can_jump() {
        const ret = wasm.core_can_jump(this.__wbg_ptr);
        return ret !== 0;
    }
    /**
     * The corners of the colliders' triangles about a point, relative to it.
     * @param {number} x
     * @param {number} y
     * @param {number} z
     * @param {number} reach
     * @returns {Float32Array}
     */
    colliders(x, y, z, reach) {
        const ret = wasm.core_colliders(this.__wbg_ptr, x, y, z, reach);
        var v1 = getArrayF32FromWasm0(ret[0], ret[1]).slice();
        wasm.__wbindgen_free(ret[0], ret[1] * 4, 4);
        return v1;
    }
    dash() {
        wasm.core_dash(this.__wbg_ptr);
    }
    /**
     * @param {boolean} is_deaf
     */
    deafen(is_deaf) {
        wasm.core_deafen(this.__wbg_ptr, is_deaf);
    }
    /**
     * Writes a row for the player and one for each entity in view at [`Self::rows_address`]. Returns how many.
     * @returns {number}
     */
    draw() {
        const ret = wasm.core_draw(this.__wbg_ptr);
        return ret >>> 0;
    }
    /**
     * Asks to be put into the map that was last loaded.
     * @param {number} now
     */
    enter(now) {
        wasm.core_enter(this.__wbg_ptr, now);
    }
    /**
     * Returns a list of `FieldState`.
     * @param {number} place
     * @returns {string}
     */
    fields_at(place) {
        let deferred1_0;
        let deferred1_1;
        try {
            const ret = wasm.core_fields_at(this.__wbg_ptr, place);
            deferred1_0 = ret[0];
            deferred1_1 = ret[1];
            return getStringFromWasm0(ret[0], ret[1]);
        } finally {
            wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
        }
    }
    /**
     * `yaw` is in the carrier's space.
     * @param {number} yaw
     * @param {number} elevation
     */
    fire(yaw, elevation) {
        wasm.core_fire(this.__wbg_ptr, yaw, elevation);
    }
    /**
     * @param {string} name
     * @param {string | null | undefined} script
     * @param {string | null | undefined} token
     * @param {string | null | undefined} avatar
     * @param {string | null | undefined} map
     * @param {string | null | undefined} party
     * @param {number} tab
     * @param {boolean} is_passing
     * @param {boolean} is_resuming
     * @param {boolean} has_datagrams
     */
    greet(name, script, token, avatar, map, party, tab, is_passing, is_resuming, has_datagrams) {
        const val7 = +tab;
        const val8 = +is_passing;
        const val9 = +is_resuming;
        const val10 = +has_datagrams;
        let ptr0, len0, ptr1, len1, ptr2, len2, ptr3, len3, ptr4, len4, ptr5, len5;
        try {
            ptr0 = passStringToWasm0(name, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            len0 = WASM_VECTOR_LEN;
            ptr1 = isLikeNone(script) ? 0 : passStringToWasm0(script, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            len1 = WASM_VECTOR_LEN;
            ptr2 = isLikeNone(token) ? 0 : passStringToWasm0(token, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            len2 = WASM_VECTOR_LEN;
            ptr3 = isLikeNone(avatar) ? 0 : passStringToWasm0(avatar, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            len3 = WASM_VECTOR_LEN;
            ptr4 = isLikeNone(map) ? 0 : passStringToWasm0(map, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            len4 = WASM_VECTOR_LEN;
            ptr5 = isLikeNone(party) ? 0 : passStringToWasm0(party, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            len5 = WASM_VECTOR_LEN;
        } catch (e) {
            if (ptr5) { wasm.__wbindgen_free(ptr5, len5 * 1, 1); }
            if (ptr4) { wasm.__wbindgen_free(ptr4, len4 * 1, 1); }
            if (ptr3) { wasm.__wbindgen_free(ptr3, len3 * 1, 1); }
            if (ptr2) { wasm.__wbindgen_free(ptr2, len2 * 1, 1); }
            if (ptr1) { wasm.__wbindgen_free(ptr1, len1 * 1, 1); }
            if (ptr0) { wasm.__wbindgen_free(ptr0, len0 * 1, 1); }
            throw e;
        }
        wasm.core_greet(this.__wbg_ptr, ptr0, len0, ptr1, len1, ptr2, len2, ptr3, len3, ptr4, len4, ptr5, len5, val7, val8, val9, val10);
    }
    /**
     * @param {boolean} is_on
     */
    inspect(is_on) {
        wasm.core_inspect(this.__wbg_ptr, is_on);
    }
    /**
     * Interacts with the entity that the last `draw` offered.
     */
    interact() {
        wasm.core_interact(this.__wbg_ptr);
    }
    /**
     * @param {string} name
     */
    invite(name) {
        const ptr0 = passStringToWasm0(name, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
        const len0 = WASM_VECTOR_LEN;
        wasm.core_invite(this.__wbg_ptr, ptr0, len0);
    }
    /**
     * @returns {boolean}
     */
    is_flying() {
        const ret = wasm.core_is_flying(this.__wbg_ptr);
        return ret !== 0;
    }
    /**
     * @param {string} code
     */
    join_party(code) {
        const ptr0 = passStringToWasm0(code, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
        const len0 = WASM_VECTOR_LEN;
        wasm.core_join_party(this.__wbg_ptr, ptr0, len0);
    }
    jump() {
        wasm.core_jump(this.__wbg_ptr);
    }
    /**
     * Sets the held control that climbs, sinks and drifts, from -1 to 1. It is sent only while it can do something.
     * @param {number} amount
     */
    lift(amount) {
        wasm.core_lift(this.__wbg_ptr, amount);
    }
    /**
     * @param {number} place
     * @returns {string | undefined}
     */
    lights_at(place) {
        const ret = wasm.core_lights_at(this.__wbg_ptr, place);
        let v1;
        if (ret[0] !== 0) {
            v1 = getStringFromWasm0(ret[0], ret[1]);
            wasm.__wbindgen_free(ret[0], ret[1] * 1, 1);
        }
        return v1;
    }
    /**
     * Returns the height of each point of the terrain's grid.
     * @param {Uint8Array | number[]} level
     * @returns {Float32Array}
     */
    load(level) {
        const ptr0 = passArray8ToWasm0(level, wasm.__wbindgen_malloc);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.core_load(this.__wbg_ptr, ptr0, len0);
        if (ret[3]) {
            throw takeFromExternrefTable0(ret[2]);
        }
        var v2 = getArrayF32FromWasm0(ret[0], ret[1]).slice();
        wasm.__wbindgen_free(ret[0], ret[1] * 4, 4);
        return v2;
    }
    /**
     * Returns a `Looks`.
     * @param {number} place
     * @returns {string}
     */
    looks_at(place) {
        let deferred1_0;
        let deferred1_1;
        try {
            const ret = wasm.core_looks_at(this.__wbg_ptr, place);
            deferred1_0 = ret[0];
            deferred1_1 = ret[1];
            return getStringFromWasm0(ret[0], ret[1]);
        } finally {
            wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
        }
    }
    /**
     * @param {number} place
     * @returns {string | undefined}
     */
    name_at(place) {
        const ret = wasm.core_name_at(this.__wbg_ptr, place);
        let v1;
        if (ret[0] !== 0) {
            v1 = getStringFromWasm0(ret[0], ret[1]);
            wasm.__wbindgen_free(ret[0], ret[1] * 1, 1);
        }
        return v1;
    }
    constructor() {
        const ret = wasm.core_new();
        this.__wbg_ptr = ret;
        CoreFinalization.register(this, this.__wbg_ptr, this);
        return this;
    }
    /**
     * Where interacting would take the player, if what they are offered is their own carrier.
     * @returns {number | undefined}
     */
    next_station() {
        const ret = wasm.core_next_station(this.__wbg_ptr);
        return ret === 0xFFFFFF ? undefined : ret;
    }
    /**
     * The place of what the player could interact with, as of the last `draw`, or -1.
     * @returns {number}
     */
    offered_place() {
        const ret = wasm.core_offered_place(this.__wbg_ptr);
        return ret;
    }
    /**
     * Returns the point and the normal of the first fixed thing under the pointer, or nothing.
     * @returns {Float64Array}
     */
    pick() {
        const ret = wasm.core_pick(this.__wbg_ptr);
        var v1 = getArrayF64FromWasm0(ret[0], ret[1]).slice();
        wasm.__wbindgen_free(ret[0], ret[1] * 8, 8);
        return v1;
    }
    /**
     * Lowers a box of a kind's size from a point. Returns where it rests, and then 1 if it fits there.
     * @param {number} kind
     * @param {number} x
     * @param {number} y
     * @param {number} z
     * @param {number} yaw
     * @returns {Float64Array}
     */
    place(kind, x, y, z, yaw) {
        const ret = wasm.core_place(this.__wbg_ptr, kind, x, y, z, yaw);
        var v1 = getArrayF64FromWasm0(ret[0], ret[1]).slice();
        wasm.__wbindgen_free(ret[0], ret[1] * 8, 8);
        return v1;
    }
    /**
     * Once the player is in a map, `draw` also writes each of its platforms' position and quaternion here.
     * @returns {number}
     */
    platforms_address() {
        const ret = wasm.core_platforms_address(this.__wbg_ptr);
        return ret >>> 0;
    }
    /**
     * Sets the ray from the camera through the pointer.
     * @param {number} x
     * @param {number} y
     * @param {number} z
     * @param {number} along_x
     * @param {number} along_y
     * @param {number} along_z
     */
    point(x, y, z, along_x, along_y, along_z) {
        wasm.core_point(this.__wbg_ptr, x, y, z, along_x, along_y, along_z);
    }
    /**
     * @param {number} now
     * @returns {Uint8Array | undefined}
     */
    poll_datagram(now) {
        const ret = wasm.core_poll_datagram(this.__wbg_ptr, now);
        let v1;
        if (ret[0] !== 0) {
            v1 = getArrayU8FromWasm0(ret[0], ret[1]).slice();
            wasm.__wbindgen_free(ret[0], ret[1] * 1, 1);
        }
        return v1;
    }
    /**
     * Returns a `CoreEvent`.
     * @returns {string | undefined}
     */
    poll_event() {
        const ret = wasm.core_poll_event(this.__wbg_ptr);
        let v1;
        if (ret[0] !== 0) {
            v1 = getStringFromWasm0(ret[0], ret[1]);
            wasm.__wbindgen_free(ret[0], ret[1] * 1, 1);
        }
        return v1;
    }
    /**
     * @returns {Uint8Array | undefined}
     */
    poll_frame() {
        const ret = wasm.core_poll_frame(this.__wbg_ptr);
        let v1;
        if (ret[0] !== 0) {
            v1 = getArrayU8FromWasm0(ret[0], ret[1]).slice();
            wasm.__wbindgen_free(ret[0], ret[1] * 1, 1);
        }
        return v1;
    }
    /**
     * @param {number} key
     * @param {number} turn
     * @param {Float64Array | number[]} numbers
     * @param {string} text
     */
    press(key, turn, numbers, text) {
        const val3 = +key;
        const val4 = +turn;
        let ptr0, len0, ptr1, len1;
        try {
            ptr0 = passArrayF64ToWasm0(numbers, wasm.__wbindgen_malloc);
            len0 = WASM_VECTOR_LEN;
            ptr1 = passStringToWasm0(text, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            len1 = WASM_VECTOR_LEN;
        } catch (e) {
            if (ptr1) { wasm.__wbindgen_free(ptr1, len1 * 1, 1); }
            if (ptr0) { wasm.__wbindgen_free(ptr0, len0 * 8, 8); }
            throw e;
        }
        wasm.core_press(this.__wbg_ptr, val3, val4, ptr0, len0, ptr1, len1);
    }
    /**
     * @param {number} place
     * @returns {string | undefined}
     */
    prompt_at(place) {
        const ret = wasm.core_prompt_at(this.__wbg_ptr, place);
        let v1;
        if (ret[0] !== 0) {
            v1 = getStringFromWasm0(ret[0], ret[1]);
            wasm.__wbindgen_free(ret[0], ret[1] * 1, 1);
        }
        return v1;
    }
    /**
     * @param {number} now
     * @param {Uint8Array | number[]} frame
     */
    receive(now, frame) {
        const val2 = +now;
        const ptr0 = passArray8ToWasm0(frame, wasm.__wbindgen_malloc);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.core_receive(this.__wbg_ptr, val2, ptr0, len0);
        if (ret[1]) {
            throw takeFromExternrefTable0(ret[0]);
        }
    }
    /**
     * @param {number} now
     * @param {Uint8Array | number[]} datagram
     */
    receive_datagram(now, datagram) {
        const val2 = +now;
        const ptr0 = passArray8ToWasm0(datagram, wasm.__wbindgen_malloc);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.core_receive_datagram(this.__wbg_ptr, val2, ptr0, len0);
        if (ret[1]) {
            throw takeFromExternrefTable0(ret[0]);
        }
    }
    /**
     * Removes the member with this number. Without one, the player leaves the party.
     * @param {number | null} [member]
     */
    remove_from_party(member) {
        wasm.core_remove_from_party(this.__wbg_ptr, !isLikeNone(member), isLikeNone(member) ? 0 : member);
    }
    /**
     * @returns {number}
     */
    rows_address() {
        const ret = wasm.core_rows_address(this.__wbg_ptr);
        return ret >>> 0;
    }
    /**
     * @param {string} text
     */
    say(text) {
        const ptr0 = passStringToWasm0(text, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
        const len0 = WASM_VECTOR_LEN;
        wasm.core_say(this.__wbg_ptr, ptr0, len0);
    }
    /**
     * Returns the time on the map's clock.
     * @returns {number}
     */
    seconds() {
        const ret = wasm.core_seconds(this.__wbg_ptr);
        return ret;
    }
    /**
     * @param {string} name
     * @param {string} json
     */
    send(name, json) {
        let ptr0, len0, ptr1, len1;
        try {
            ptr0 = passStringToWasm0(name, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            len0 = WASM_VECTOR_LEN;
            ptr1 = passStringToWasm0(json, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            len1 = WASM_VECTOR_LEN;
        } catch (e) {
            if (ptr1) { wasm.__wbindgen_free(ptr1, len1 * 1, 1); }
            if (ptr0) { wasm.__wbindgen_free(ptr0, len0 * 1, 1); }
            throw e;
        }
        wasm.core_send(this.__wbg_ptr, ptr0, len0, ptr1, len1);
    }
    /**
     * The camera's position is relative to the avatar.
     * @param {number} distance
     * @param {number} camera_x
     * @param {number} camera_z
     */
    set_view(distance, camera_x, camera_z) {
        wasm.core_set_view(this.__wbg_ptr, distance, camera_x, camera_z);
    }
    /**
     * @param {number} sequence
     * @param {boolean} is_for_party
     * @param {Uint8Array | number[]} opus
     */
    speak(sequence, is_for_party, opus) {
        const val2 = +sequence;
        const val3 = +is_for_party;
        const ptr0 = passArray8ToWasm0(opus, wasm.__wbindgen_malloc);
        const len0 = WASM_VECTOR_LEN;
        wasm.core_speak(this.__wbg_ptr, val2, val3, ptr0, len0);
    }
    /**
     * @returns {number}
     */
    station() {
        const ret = wasm.core_station(this.__wbg_ptr);
        return ret;
    }
    /**
     * Returns a `Stats`.
     * @returns {string}
     */
    stats() {
        let deferred1_0;
        let deferred1_1;
        try {
            const ret = wasm.core_stats(this.__wbg_ptr);
            deferred1_0 = ret[0];
            deferred1_1 = ret[1];
            return getStringFromWasm0(ret[0], ret[1]);
        } finally {
            wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
        }
    }
    /**
     * `forward` and `right` run from -1 to 1.
     * @param {number} forward
     * @param {number} right
     * @param {boolean} run
     * @param {number} yaw
     * @param {number} head_yaw
     * @param {number} head_pitch
     */
    steer(forward, right, run, yaw, head_yaw, head_pitch) {
        wasm.core_steer(this.__wbg_ptr, forward, right, run, yaw, head_yaw, head_pitch);
    }
    /**
     * Loads a location's colliders. With no bytes, it frees the location.
     * @param {number} location
     * @param {Uint8Array | number[]} bytes
     */
    stream(location, bytes) {
        const val2 = +location;
        const ptr0 = passArray8ToWasm0(bytes, wasm.__wbindgen_malloc);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.core_stream(this.__wbg_ptr, val2, ptr0, len0);
        if (ret[1]) {
            throw takeFromExternrefTable0(ret[0]);
        }
    }
    /**
     * Loads one of the collision meshes that the level lacks. With no bytes, it frees the mesh.
     * @param {number} index
     * @param {Uint8Array | number[]} bytes
     */
    supply_mesh(index, bytes) {
        const val2 = +index;
        const ptr0 = passArray8ToWasm0(bytes, wasm.__wbindgen_malloc);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.core_supply_mesh(this.__wbg_ptr, val2, ptr0, len0);
        if (ret[1]) {
            throw takeFromExternrefTable0(ret[0]);
        }
    }
    /**
     * How far a ball can move from a point along a vector, as a share of that vector.
     * @param {number} x
     * @param {number} y
     * @param {number} z
     * @param {number} along_x
     * @param {number} along_y
     * @param {number} along_z
     * @param {number} radius
     * @returns {number}
     */
    sweep(x, y, z, along_x, along_y, along_z, radius) {
        const ret = wasm.core_sweep(this.__wbg_ptr, x, y, z, along_x, along_y, along_z, radius);
        return ret;
    }
    /**
     * @param {number} now
     */
    update(now) {
        wasm.core_update(this.__wbg_ptr, now);
    }
}
if (Symbol.dispose) Core.prototype[Symbol.dispose] = Core.prototype.free;
function __wbg_get_imports() {
    const import0 = {
        __proto__: null,
        __wbg___wbindgen_throw_4c88d8bf264fd984: function(arg0, arg1) {
            throw new Error(getStringFromWasm0(arg0, arg1));
        },
        __wbindgen_generic_0000000000000001: function(arg0, arg1) {
            // Cast intrinsic for `Ref(String) -> Externref`.
            const ret = getStringFromWasm0(arg0, arg1);
            return ret;
        },
        __wbindgen_init_externref_table: function() {
            const table = wasm.__wbindgen_externrefs;
            table.set(0, undefined);
            table.set(1024, undefined);
            table.set(1025, null);
            table.set(1026, true);
            table.set(1027, false);
        },
    };
    return {
        __proto__: null,
        "./core_bg.js": import0,
    };
}

const CoreFinalization = (typeof FinalizationRegistry === 'undefined')
    ? { register: () => {}, unregister: () => {} }
    : new FinalizationRegistry(ptr => wasm.__wbg_core_free(ptr, 1));

function getArrayF32FromWasm0(ptr, len) {
    ptr = ptr >>> 0;
    return getFloat32ArrayMemory0().subarray(ptr / 4, ptr / 4 + len);
}

function getArrayF64FromWasm0(ptr, len) {
    ptr = ptr >>> 0;
    return getFloat64ArrayMemory0().subarray(ptr / 8, ptr / 8 + len);
}

function getArrayU8FromWasm0(ptr, len) {
    ptr = ptr >>> 0;
    return getUint8ArrayMemory0().subarray(ptr / 1, ptr / 1 + len);
}

let cachedFloat32ArrayMemory0 = null;
function getFloat32ArrayMemory0() {
    if (cachedFloat32ArrayMemory0 === null || cachedFloat32ArrayMemory0.byteLength === 0) {
        cachedFloat32ArrayMemory0 = new Float32Array(wasm.memory.buffer);
    }
    return cachedFloat32ArrayMemory0;
}

let cachedFloat64ArrayMemory0 = null;
function getFloat64ArrayMemory0() {
    if (cachedFloat64ArrayMemory0 === null || cachedFloat64ArrayMemory0.byteLength === 0) {
        cachedFloat64ArrayMemory0 = new Float64Array(wasm.memory.buffer);
    }
    return cachedFloat64ArrayMemory0;
}

function getStringFromWasm0(ptr, len) {
    ptr = ptr >>> 0;
    return decodeText(getUint8ArrayMemory0().subarray(ptr, ptr + len));
}

let cachedUint8ArrayMemory0 = null;
function getUint8ArrayMemory0() {
    if (cachedUint8ArrayMemory0 === null || cachedUint8ArrayMemory0.byteLength === 0) {
        cachedUint8ArrayMemory0 = new Uint8Array(wasm.memory.buffer);
    }
    return cachedUint8ArrayMemory0;
}

function isLikeNone(x) {
    return x === undefined || x === null;
}

function passArray8ToWasm0(arg, malloc) {
    const ptr = malloc(arg.length * 1, 1) >>> 0;
    getUint8ArrayMemory0().set(arg, ptr / 1);
    WASM_VECTOR_LEN = arg.length;
    return ptr;
}

function passArrayF64ToWasm0(arg, malloc) {
    const ptr = malloc(arg.length * 8, 8) >>> 0;
    getFloat64ArrayMemory0().set(arg, ptr / 8);
    WASM_VECTOR_LEN = arg.length;
    return ptr;
}

function passStringToWasm0(arg, malloc, realloc) {
    if (realloc === undefined) {
        const buf = cachedTextEncoder.encode(arg);
        const ptr = malloc(buf.length, 1) >>> 0;
        getUint8ArrayMemory0().subarray(ptr, ptr + buf.length).set(buf);
        WASM_VECTOR_LEN = buf.length;
        return ptr;
    }

    let len = arg.length;
    let ptr = malloc(len, 1) >>> 0;

    const mem = getUint8ArrayMemory0();

    let offset = 0;

    for (; offset < len; offset++) {
        const code = arg.charCodeAt(offset);
        if (code > 0x7F) break;
        mem[ptr + offset] = code;
    }
    if (offset !== len) {
        if (offset !== 0) {
            arg = arg.slice(offset);
        }
        ptr = realloc(ptr, len, len = offset + arg.length * 3, 1) >>> 0;
        const view = getUint8ArrayMemory0().subarray(ptr + offset, ptr + len);
        const ret = cachedTextEncoder.encodeInto(arg, view);

        offset += ret.written;
        ptr = realloc(ptr, len, offset, 1) >>> 0;
    }

    WASM_VECTOR_LEN = offset;
    return ptr;
}

function takeFromExternrefTable0(idx) {
    const value = wasm.__wbindgen_externrefs.get(idx);
    wasm.__externref_table_dealloc(idx);
    return value;
}

let cachedTextDecoder = new TextDecoder('utf-8', { ignoreBOM: true });
cachedTextDecoder.decode();
const MAX_SAFARI_DECODE_BYTES = 2146435072;
let numBytesDecoded = 0;
function decodeText(bytes) {
    numBytesDecoded += bytes.length;
    if (numBytesDecoded >= MAX_SAFARI_DECODE_BYTES) {
        cachedTextDecoder = new TextDecoder('utf-8', { ignoreBOM: true });
        cachedTextDecoder.decode();
        numBytesDecoded = bytes.length;
    }
    return cachedTextDecoder.decode(bytes);
}

const cachedTextEncoder = new TextEncoder();

if (!('encodeInto' in cachedTextEncoder)) {
    cachedTextEncoder.encodeInto = function (arg, view) {
        const buf = cachedTextEncoder.encode(arg);
        view.set(buf);
        return {
            read: arg.length,
            written: buf.length
        };
    };
}

let WASM_VECTOR_LEN = 0;

let wasmModule, wasmInstance, wasm;
function __wbg_finalize_init(instance, module) {
    wasmInstance = instance;
    wasm = instance.exports;
    wasmModule = module;
    cachedFloat32ArrayMemory0 = null;
    cachedFloat64ArrayMemory0 = null;
    cachedUint8ArrayMemory0 = null;
    wasm.__wbindgen_start();
    return wasm;
}

async function __wbg_load(module, imports) {
    if (typeof Response === 'function' && module instanceof Response) {
        if (!module.ok) {
            throw new Error(`failed to fetch Wasm: ${module.status} ${module.statusText} fetching '${module.url}'`);
        }

        if (typeof WebAssembly.instantiateStreaming === 'function') {
            try {
                return await WebAssembly.instantiateStreaming(module, imports);
            } catch (e) {
                const validResponse = expectedResponseType(module.type);

                if (validResponse && module.headers.get('Content-Type') !== 'application/wasm') {
                    console.warn("`WebAssembly.instantiateStreaming` failed because your server does not serve Wasm with `application/wasm` MIME type. Falling back to `WebAssembly.instantiate` which is slower. Original error:\n", e);

                } else { throw e; }
            }
        }

        const bytes = await module.arrayBuffer();
        return await WebAssembly.instantiate(bytes, imports);
    } else {
        const instance = await WebAssembly.instantiate(module, imports);

        if (instance instanceof WebAssembly.Instance) {
            return { instance, module };
        } else {
            return instance;
        }
    }

    function expectedResponseType(type) {
        switch (type) {
            case 'basic': case 'cors': case 'default': return true;
        }
        return false;
    }
}

function initSync(module) {
    if (wasm !== undefined) return wasm;


    if (module !== undefined) {
        if (Object.getPrototypeOf(module) === Object.prototype) {
            ({module} = module)
        } else {
            console.warn('using deprecated parameters for `initSync()`; pass a single object instead')
        }
    }

    const imports = __wbg_get_imports();
    if (!(module instanceof WebAssembly.Module)) {
        module = new WebAssembly.Module(module);
    }
    const instance = new WebAssembly.Instance(module, imports);
    return __wbg_finalize_init(instance, module);
}

let __wbg_init_promise;
async function __wbg_init(module_or_path) {
    if (wasm !== undefined) return wasm;
    if (__wbg_init_promise === undefined) {
        __wbg_init_promise = __wbg_init_once(module_or_path);
        __wbg_init_promise.catch(() => { __wbg_init_promise = undefined; });
    }
    return __wbg_init_promise;
}

async function __wbg_init_once(module_or_path) {

    if (module_or_path !== undefined) {
        if (Object.getPrototypeOf(module_or_path) === Object.prototype) {
            ({module_or_path} = module_or_path)
        } else {
            console.warn('using deprecated parameters for the initialization function; pass a single object instead')
        }
    }


    const imports = __wbg_get_imports();

    if (typeof module_or_path === 'string' || (typeof Request === 'function' && module_or_path instanceof Request) || (typeof URL === 'function' && module_or_path instanceof URL)) {
        module_or_path = fetch(module_or_path);
    }

    const { instance, module } = await __wbg_load(await module_or_path, imports);

    return __wbg_finalize_init(instance, module);
}

export { initSync, __wbg_init as default };
