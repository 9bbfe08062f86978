/** What `import … from "holm"` gives. `types/holm.d.ts` describes it. */
export { today } from "./calendar";
export { map } from "./map";
export { vec } from "./places";
export { after, every, wait } from "./timers";
export { world } from "./world";
