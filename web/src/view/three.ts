/** All of three.js, for client scripts. What the renderer does not use is fetched only for them. */
export * from "three";
